# `npm run dist` builds the installers of the system that it runs on, into dist/.
appId: local.a2a-loupe
artifactName: a2a-loupe-${version}-${os}-${arch}.${ext}
copyright: The A2A Loupe contributors
publish: null

files:
  - out/**
  # The addons' C++ sources and headers, and the copy that keytar makes of this machine's binary.
  - "!**/node_modules/{keytar,@photostructure/sqlite}/{src,build}{,/**}"
  - "!**/node_modules/node-addon-api{,/**}"
# Both addons are prebuilt against Node-API, which Electron shares with Node.
npmRebuild: false
asarUnpack: ["**/*.node"]

electronFuses:
  # Other programs must not be able to run their code as this app, which the keychain trusts.
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # The page has no cookies, and their key would cost a keychain prompt at the first start.
  enableCookieEncryption: false
  # Apple silicon refuses to run a binary that was changed after it was signed.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: loupe
    name: A2A Loupe workspace
    description: A2A Loupe workspace
    mimeType: application/x-a2a-loupe

mac:
  target: { target: dmg, arch: [arm64, x64] }
  category: public.app-category.developer-tools
  minimumSystemVersion: "13.0"
  extendInfo:
    NSLocalNetworkUsageDescription: A2A Loupe calls the agents and registries that you add.
  files: ["out/**", "!**/prebuilds/!(darwin-${arch})/**"]

win:
  target: nsis
  files: ["out/**", "!**/prebuilds/!(win32-${arch})/**"]
nsis:
  oneClick: false
  # electron-builder supports file associations only in an install for all users.
  perMachine: true

linux:
  # No AppImage: its launcher turns Chromium's sandbox off wherever the system restricts it.
  target: [deb, tar.gz]
  # `a2a-loupe` is the command line's name.
  executableName: a2a-loupe-desktop
  syncDesktopName: true
  category: Development
  maintainer: A2A Loupe
  files: ["out/**", "!**/prebuilds/!(linux-${arch})/**", "!**/*.musl.node"]
extraMetadata:
  # A .deb must name a homepage. This one is reserved and never resolves; CI gives the repository's.
  homepage: https://a2a-loupe.invalid
