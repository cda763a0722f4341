/** Needed only on the module path. */
module example {
    requires dev.halfulp;
    requires dev.halfulp.onnx;
    requires dev.halfulp.scoring;
}
