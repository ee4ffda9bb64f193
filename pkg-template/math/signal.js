// `signal`: convolution, short-time spectra and windows, with SciPy's names and meanings.

export { convolve, correlate } from "./convolve.js";
export { istft, stft } from "./stft.js";
export { bartlett, blackman, blackmanHarris, boxcar, gaussian, hamming, hann, kaiser, tukey } from "./windows.js";
