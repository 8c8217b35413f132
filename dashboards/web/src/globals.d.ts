/** esbuild gathers what is imported so into the style sheet. */
declare module "*.css";
