"""What all trained models share: fitting, calibration and weight files."""
