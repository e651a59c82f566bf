// Whisper's features of 16 kHz audio.
#pragma once

#include <tenfold/eigen.hpp>
#include <tenfold/signal.hpp>

inline constexpr int sample_rate = 16000, frame_length = 400, hop = 160, bands = 80;

/// Triangles of equal area, evenly spaced on Slaney's scale: linear up to 1 kHz, then logarithmic.
inline tenfold::dynamic_tensor<float, 2> mel_filters() {
    namespace ten = tenfold;
    using namespace ten::placeholders;
    const double step = std::log(6.4) / 27;
    const auto mels = ten::linspace(0, 15 + std::log(sample_rate / 2000.0) / step, bands + 2);
    const ten::tensor hertz = where(mels < 15, mels * 200 / 3, 1000 * exp((mels - 15) * step));
    const auto low = hertz(slice(-2), newaxis), middle = hertz(slice(1, -1), newaxis),
               high = hertz(slice(2, _), newaxis);
    const auto f = ten::fft::rfftfreq(frame_length, 1.0 / sample_rate);
    const auto triangles = minimum((f - low) / (middle - low), (high - f) / (high - middle));
    return maximum(triangles, 0) * 2 / (high - low);
}

/// A row for each band and a column for each 10 ms. It is one lazy formula.
inline auto log_mel(tenfold::dynamic_view<const float, 1> audio,
                    tenfold::dynamic_view<const float, 2> filters) {
    namespace ten = tenfold;
    const auto padded = pad(audio, frame_length / 2, ten::reflect);
    const auto frames = sliding_window(padded, frame_length, 0, hop)(ten::slice(-1));
    const auto window = ten::signal::hann<float>(frame_length, ten::periodic);
    const auto power = square(abs(ten::fft::rfft(frames * window)));
    const auto level = log10(maximum(ten::einsum<"mf,tf->mt">(filters, power), 1e-10));
    return (maximum(level, max(level) - 8) + 4) / 4;
}
