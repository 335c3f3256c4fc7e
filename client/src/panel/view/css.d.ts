/** esbuild gathers imported styles into dist/panel.css. */
declare module '*.css';
