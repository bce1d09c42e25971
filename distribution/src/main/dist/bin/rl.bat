@echo off
rem The rl command. JAVA_OPTS is passed to the JVM, and BELLMAN_PLUGINS replaces the plugins folder.
setlocal
set "BELLMAN_HOME=%~dp0.."
if not defined BELLMAN_PLUGINS set "BELLMAN_PLUGINS=%BELLMAN_HOME%\plugins"

set "JAVA="
call :consider "%BELLMAN_HOME%\runtime"
if defined JAVA_HOME call :consider "%JAVA_HOME%"
for %%J in (java.exe) do if not "%%~$PATH:J"=="" call :consider "%%~dp$PATH:J.."
for /d %%H in ("%ProgramFiles%\Eclipse Adoptium\*" "%ProgramFiles%\Java\*" "%ProgramFiles%\Microsoft\jdk*" "%USERPROFILE%\.jdks\*") do call :consider "%%~H"
if not defined JAVA (
  echo rl: Bellman needs JDK 25 or later, and found none. Install one from https://adoptium.net, or set JAVA_HOME to the one that you have. 1>&2
  exit /b 1
)

"%JAVA%" "@%BELLMAN_HOME%\conf\jvm.options" -cp "%BELLMAN_HOME%\lib\*" "-Dbellman.plugins=%BELLMAN_PLUGINS%" %JAVA_OPTS% dev.bellman.cli.Main %*
exit /b %ERRORLEVEL%

:consider
if defined JAVA exit /b
findstr /r /c:"^JAVA_VERSION=.2[5-9]" /c:"^JAVA_VERSION=.[3-9][0-9]" "%~1\release" >nul 2>&1 && set "JAVA=%~1\bin\java.exe"
exit /b
