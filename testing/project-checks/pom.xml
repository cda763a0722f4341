<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.halfulp</groupId>
    <artifactId>halfulp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>halfulp-project-checks</artifactId>
  <description>Checks of the sources of all modules: the released API, and the direction of dependencies</description>

  <properties>
    <module.name>dev.halfulp.checks</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
