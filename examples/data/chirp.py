"""Writes the chirp of ../log_mel.cpp, and its features from PyTorch with librosa's filters."""

import wave

import librosa
import numpy as np
import torch

cycles = 100 * (70 ** (np.arange(16000) / 16000) - 1) / np.log(70)
samples = np.round(16384 * np.sin(2 * np.pi * cycles)).astype("<i2")
with wave.open("chirp.wav", "wb") as file:
    file.setparams((1, 2, 16000, 0, "NONE", ""))
    file.writeframes(samples.tobytes())

# In float32, PyTorch's own rounding moves the quietest bands by 8e-5.
torch.set_default_dtype(torch.float64)
audio = torch.from_numpy(samples) / 32768
spectra = torch.stft(audio, 400, 160, window=torch.hann_window(400), return_complex=True)
filters = torch.from_numpy(librosa.filters.mel(sr=16000, n_fft=400, n_mels=80, dtype=np.float64))
level = torch.clamp(filters @ spectra[:, :-1].abs() ** 2, min=1e-10).log10()
np.save("chirp_log_mel.npy", ((torch.maximum(level, level.max() - 8) + 4) / 4).float().numpy())
