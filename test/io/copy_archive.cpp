// For exchange.py: loads the tensors of one file, and saves them as .npz and as .safetensors.
#include <tenfold/npz.hpp>
#include <tenfold/safetensors.hpp>

namespace ten = tenfold;

template <class File> std::vector<ten::named_tensor> tensors_of(const File& file) {
    std::vector<ten::named_tensor> all;
    const auto take = [&]<class T, int Rank = 2>(const std::string& name) {
        all.push_back(ten::named(name, file.template load<T, Rank>(name)));
    };
    for (const std::string& name : file.names())
        if (file.shape(name).empty()) take.template operator()<double, 0>(name);
        else if (name == "bool") take.template operator()<bool>(name);
        else if (name == "uint8") take.template operator()<std::uint8_t>(name);
        else if (name == "int64") take.template operator()<std::int64_t>(name);
        else if (name == "complex64") take.template operator()<std::complex<float>>(name);
        else take.template operator()<float>(name);
    return all;
}

int main(int argc, char** argv) {
    if (argc != 4) return 1;
    const auto all = std::string_view(argv[1]).ends_with(".npz")
                         ? tensors_of(ten::npz(argv[1]))
                         : tensors_of(ten::safetensors(argv[1]));
    save_npz(argv[2], all);
    save_safetensors(argv[3], all);
}
