<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.halfulp</groupId>
    <artifactId>halfulp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>halfulp-runtime</artifactId>
  <description>The API, the kernel IR, the math library, and the reference and CPU devices</description>

  <properties>
    <module.name>dev.halfulp</module.name>
    <javadoc.absent>false</javadoc.absent>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.obermuhlner</groupId>
      <artifactId>big-math</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
