<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.halfulp</groupId>
    <artifactId>halfulp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>halfulp-toolchain</artifactId>
  <description>Finds and runs the vendors' compilers, for tests and static benchmarks</description>

  <properties>
    <module.name>dev.halfulp.toolchain</module.name>
  </properties>
</project>
