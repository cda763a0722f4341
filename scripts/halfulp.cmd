@echo off
rem The halfulp command on Windows, in a checkout and in the packaged archive alike.
rem It takes the Java 25 in JAVA_HOME, or else the one on the PATH. HALFULP_JAVA_OPTIONS may hold more flags for the JVM.
setlocal DisableDelayedExpansion

set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"

set "jar=%~dp0..\halfulp.jar"
if not exist "%jar%" set "jar=%~dp0..\tools\cli\target\halfulp.jar"
if exist "%jar%" goto run
>&2 echo halfulp: building
call mvn --batch-mode --quiet --file "%~dp0..\pom.xml" package --projects tools/cli --also-make -Dmaven.test.skip >&2
if errorlevel 1 (
  >&2 echo halfulp: the build failed; it needs Maven, so that mvn is on the PATH
  exit /b 2
)

:run
rem The Vector API is a peer of these two commands.
set "modules="
if "%~1"=="accuracy" set "modules=--add-modules=jdk.incubator.vector"
if "%~1"=="bench" set "modules=--add-modules=jdk.incubator.vector"
"%java%" "@%~dp0jvm.options" %modules% %HALFULP_JAVA_OPTIONS% -jar "%jar%" %*
set "status=%errorlevel%"
if "%status%"=="0" exit /b 0

rem An old Java refuses one of the flags.
"%java%" "@%~dp0jvm.options" -version >nul 2>&1
if errorlevel 1 (
  >&2 echo halfulp: no Java 25 found; install one, such as Temurin 25 from adoptium.net, or set JAVA_HOME
  exit /b 2
)
exit /b %status%
