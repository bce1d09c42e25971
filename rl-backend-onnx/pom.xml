<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellman</groupId>
    <artifactId>bellman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rl-backend-onnx</artifactId>
  <name>rl-backend-onnx</name>
  <description>Runs tensor graphs on ONNX Runtime and exports policies</description>

  <properties>
    <module.name>dev.bellman.backend.onnx</module.name>
    <!-- Only the building machine's natives are packed: each platform's weigh up to 40 MB. -->
    <onnx.platform>linux-x86_64</onnx.platform>
    <!-- With -Donnx.extension=-gpu this module's tests use the natives for CUDA. -->
    <onnx.extension/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-api</artifactId>
    </dependency>
    <!-- Microsoft's own jar has no IoBinding, without which variables cannot stay on a GPU. -->
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>onnxruntime</artifactId>
      <version>${onnxruntime.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>onnxruntime</artifactId>
      <version>${onnxruntime.version}</version>
      <classifier>${onnx.platform}${onnx.extension}</classifier>
      <scope>runtime</scope>
    </dependency>
    <!-- The binding above does not load without these three. -->
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>dnnl</artifactId>
      <version>3.11-${javacpp.version}</version>
      <classifier>${onnx.platform}</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>opencl</artifactId>
      <version>3.0-${javacpp.version}</version>
      <classifier>${onnx.platform}</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${javacpp.version}</version>
      <classifier>${onnx.platform}</classifier>
      <scope>runtime</scope>
    </dependency>
    <!-- For its generated ONNX protobuf classes. -->
    <dependency>
      <groupId>org.tribuo</groupId>
      <artifactId>tribuo-util-onnx</artifactId>
      <version>4.3.2</version>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>4.33.2</version>
    </dependency>
    <dependency>
      <groupId>dev.bellman</groupId>
      <artifactId>rl-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>linux-arm64</id>
      <activation>
        <os>
          <name>Linux</name>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <onnx.platform>linux-arm64</onnx.platform>
      </properties>
    </profile>
    <profile>
      <id>macosx-arm64</id>
      <activation>
        <os>
          <family>mac</family>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <onnx.platform>macosx-arm64</onnx.platform>
      </properties>
    </profile>
    <profile>
      <id>windows-x86_64</id>
      <activation>
        <os>
          <family>windows</family>
        </os>
      </activation>
      <properties>
        <onnx.platform>windows-x86_64</onnx.platform>
      </properties>
    </profile>
  </profiles>
</project>
