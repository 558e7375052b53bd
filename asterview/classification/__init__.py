"""From spectra to classes, through ONNX models that are data."""
