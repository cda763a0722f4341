<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.halfulp</groupId>
    <artifactId>halfulp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>halfulp-kernels-opencl</artifactId>
  <description>OpenCL C kernels, and devices through JOCL</description>

  <properties>
    <module.name>dev.halfulp.opencl</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
      <version>2.0.6</version>
    </dependency>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-conformance</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
