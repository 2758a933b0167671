/** In pixels: the default size of a plot, and the limits of either side. */
export const PLOT_SIZE = { width: 720, height: 400, min: 200, max: 8192 };
