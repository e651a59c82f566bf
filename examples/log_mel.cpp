// Computes Whisper's features of a recording, or else of a chirp, and writes them as a picture.
//
//     log_mel [picture.pgm [audio.wav]]
#include "log_mel.hpp"

#include <tenfold/npy.hpp>

#include <sndfile.hh>

#include <fstream>
#include <iostream>

namespace ten = tenfold;

using samples = ten::dynamic_tensor<float, 1>;

namespace {

/// One second that rises from 100 Hz to 7 kHz, with the 16 bits of a recording.
samples chirp() {
    const auto t = ten::arange<double>(sample_rate) / sample_rate;
    const auto cycles = 100 * (pow(70.0, t) - 1) / std::log(70.0);
    return round(16384 * sin(2 * std::numbers::pi * cycles)) / 32768;
}

/// The mean of the channels.
samples read_audio(const std::string& path) {
    SndfileHandle file(path);
    if (file.error() != 0) throw std::runtime_error(path + ": " + file.strError());
    if (file.samplerate() != sample_rate)
        throw std::runtime_error(path + " has " + std::to_string(file.samplerate()) +
                                 " samples a second, and Whisper takes 16000");
    auto channels = ten::empty<float>(file.frames(), file.channels());
    return mean(channels(ten::slice(file.readf(channels.data(), file.frames()))), 1);
}

} // namespace

int main(int argc, char** argv) try {
    const std::string path = argc > 1 ? argv[1] : "log_mel.pgm";
    const samples audio = argc > 2 ? read_audio(argv[2]) : chirp();
    if (audio.size() < frame_length) throw std::runtime_error("the audio is shorter than a frame");

    const ten::tensor filters = mel_filters();
    const ten::tensor features = log_mel(audio, filters);
    if (array_equal(audio, chirp())) {
        const auto theirs = ten::load_npy<float, 2>(CHIRP_DIR "/chirp_log_mel.npy");
        const float difference = max(abs(features - theirs));
        std::cout << (difference < 1e-4F ? "agrees with" : "differs from") << " PyTorch by "
                  << difference << '\n';
    }

    // The features span 2, and the low bands go at the bottom.
    const ten::tensor picture = ten::cast<std::uint8_t>(flip(max(features) - features, 0) * 127);
    std::ofstream file(path, std::ios::binary);
    file << "P5 " << picture.extent(1) << ' ' << picture.extent(0) << " 255\n";
    file.write(reinterpret_cast<const char*>(picture.data()), picture.size()).flush();
    if (!file) throw std::runtime_error("cannot write " + path);
    std::cout << "wrote " << path << ", with " << features.extent(1) << " frames\n";
} catch (const std::exception& error) {
    std::cerr << "log_mel: " << error.what() << '\n';
    return 1;
}
