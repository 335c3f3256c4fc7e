// Desktop VS Code runs an extension, and every process that it starts, on Electron. Libraries tell by this mark.
// Load it with NODE_OPTIONS=--require, which children inherit. The version is that of VS Code 1.91.
process.versions.electron = '29.4.0';
