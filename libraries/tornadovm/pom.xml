<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.halfulp</groupId>
    <artifactId>halfulp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>halfulp-tornadovm</artifactId>
  <description>Devices and task graphs through TornadoVM</description>

  <properties>
    <module.name>dev.halfulp.tornado</module.name>
    <javadoc.absent>false</javadoc.absent>
    <test.jvm.flags>"@${env.TORNADOVM_HOME}/tornado-argfile" --enable-native-access=ALL-UNNAMED -Dtornado.recover.bailout=false</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-kernels-opencl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-kernels-ptx</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.beehive-lab</groupId>
      <artifactId>tornado-api</artifactId>
      <version>${tornadovm.version}</version>
      <scope>provided</scope>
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
    <dependency>
      <groupId>dev.halfulp</groupId>
      <artifactId>halfulp-ptx-simulator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- The tests start TornadoVM with the flags of an SDK. -->
      <id>no-sdk</id>
      <activation>
        <property>
          <name>!env.TORNADOVM_HOME</name>
        </property>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>
  </profiles>
</project>
