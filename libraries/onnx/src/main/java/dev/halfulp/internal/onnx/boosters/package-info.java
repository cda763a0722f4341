/** Reads the files of XGBoost and LightGBM, as a graph of trees and a link function. */
package dev.halfulp.internal.onnx.boosters;
