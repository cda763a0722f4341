<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.halfulp</groupId>
    <artifactId>halfulp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>halfulp-scoring</artifactId>
  <description>Exact top-k search and linear models</description>

  <properties>
    <module.name>dev.halfulp.scoring</module.name>
    <javadoc.absent>false</javadoc.absent>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
