"""What is measured in speech: cepstra, formants and nasal spectra."""
