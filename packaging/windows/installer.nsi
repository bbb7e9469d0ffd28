; makensis -DVERSION=1.2.3 -DBUILD=<folder that holds RoadJury/ and work/> -DOUT=<setup.exe> installer.nsi
; Options of the installer: /S silent, /ALLUSERS for every account (as administrator), /D=FOLDER (last).

; Paths have backslashes, since makensis on Windows splits at nothing else, and elsewhere converts them.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 64
Name RoadJury
OutFile "${OUT}"
; Browse adds the last part of this to the folder that the user picks.
InstallDir "$LOCALAPPDATA\Programs\RoadJury"
BrandingText "RoadJury ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName RoadJury
VIAddVersionKey FileDescription "RoadJury installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "Apache License 2.0"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\RoadJury"
!define WINDOW "$INSTDIR\roadjury-window.exe"
!define MENU "$SMPROGRAMS\RoadJury"
!define EXIT_NOT_DONE 2

!define MUI_ICON "${BUILD}\work\roadjury\roadjury.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_DIRECTORYPAGE_TEXT_TOP "RoadJury needs no administrator, Python or network. If an earlier version is in this folder it is replaced, and your studies and settings stay as they are."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "RoadJury will be removed. Your studies, packs and settings stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse message
  MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel ${EXIT_NOT_DONE}
  Quit
!macroend

!macro RequireAdministrator
  UserInfo::GetAccountType
  Pop $0
  ${If} $0 != Admin
    !insertmacro Refuse "For all accounts, run this program as an administrator."
  ${EndIf}
!macroend

; Windows lets nobody write to a program that is running.
!macro RequireClosed program
  ${Do}
    ${IfNot} ${FileExists} "${program}"
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "RoadJury is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel ${EXIT_NOT_DONE}
      Quit
    ${EndIf}
  ${Loop}
!macroend

; By name, so that whatever else a user keeps in the folder stays.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\roadjury.exe"
  RMDir /r "$INSTDIR\roadjury-files"
  Delete "${WINDOW}"
  Delete "$INSTDIR\roadjury.exe"
!macroend

!macro Associate suffix class description
  WriteRegStr SHCTX "Software\Classes\${suffix}" "" "${class}"
  WriteRegStr SHCTX "Software\Classes\${class}" "" "${description}"
  WriteRegStr SHCTX "Software\Classes\${class}\DefaultIcon" "" '"${WINDOW}",0'
  WriteRegStr SHCTX "Software\Classes\${class}\shell\open" FriendlyAppName RoadJury
  WriteRegStr SHCTX "Software\Classes\${class}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

!macro Dissociate suffix class
  DeleteRegKey SHCTX "Software\Classes\${suffix}"
  DeleteRegKey SHCTX "Software\Classes\${class}"
!macroend

Function .onInit
  SetRegView 64
  StrCpy $1 "$LOCALAPPDATA\Programs\RoadJury"
  ${If} $INSTDIR == $1
    StrCpy $INSTDIR ""
  ${EndIf}
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /ALLUSERS $0
  ${IfNot} ${Errors}
    !insertmacro RequireAdministrator
    SetShellVarContext all
    StrCpy $1 "$PROGRAMFILES64\RoadJury"
  ${EndIf}
  ; The folder given with /D, else that of the version installed, else the usual one.
  ${If} $INSTDIR == ""
    ReadRegStr $INSTDIR SHCTX "${ENTRY}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR $1
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath $INSTDIR
  ClearErrors
  File /r "${BUILD}\RoadJury\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ${If} ${Errors}
    !insertmacro Refuse "RoadJury could not be written to $INSTDIR."
  ${EndIf}

  ; Shortcuts start in this folder. It is expanded for whoever uses them.
  StrCpy $OUTDIR "%USERPROFILE%"
  CreateDirectory "${MENU}"
  CreateShortcut "${MENU}\RoadJury.lnk" "${WINDOW}"
  CreateShortcut "${MENU}\RoadJury command prompt.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'
  CreateShortcut "${MENU}\RoadJury self-test.lnk" "$SYSDIR\cmd.exe" '/k call "$INSTDIR\roadjury.exe" selftest'
  !insertmacro Associate .roadjury RoadJury.Study "RoadJury study"
  !insertmacro Associate .rjpack RoadJury.Pack "RoadJury expert pack"
  ${RefreshShellIcons}

  WriteRegStr SHCTX "${ENTRY}" DisplayName RoadJury
  WriteRegStr SHCTX "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${ENTRY}" DisplayIcon "${WINDOW}"
  WriteRegStr SHCTX "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr SHCTX "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD SHCTX "${ENTRY}" NoModify 1
  WriteRegDWORD SHCTX "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD SHCTX "${ENTRY}" EstimatedSize $0
SectionEnd

Function un.onInit
  SetRegView 64
  ReadRegStr $0 HKLM "${ENTRY}" InstallLocation
  ${If} $0 == $INSTDIR
    !insertmacro RequireAdministrator
    SetShellVarContext all
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "${MENU}\RoadJury*.lnk"
  RMDir "${MENU}"
  !insertmacro Dissociate .roadjury RoadJury.Study
  !insertmacro Dissociate .rjpack RoadJury.Pack
  DeleteRegKey SHCTX "${ENTRY}"
  ${RefreshShellIcons}
SectionEnd
