// A Python module that runs a fused formula on NumPy's and PyTorch's arrays, with no copies.
#include <tenfold/dlpack.hpp>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;
namespace ten = tenfold;
using namespace py::literals;

namespace {

using versioned = DLManagedTensorVersioned;
using legacy = DLManagedTensor; // from before DLPack 1.0

// Python passes DLPack tensors in capsules. Whoever takes one renames it, and must then delete it.
template <class Managed>
constexpr const char* fresh = std::same_as<Managed, legacy> ? "dltensor" : "dltensor_versioned";

template <class Managed> auto take(py::capsule& capsule, const char* new_name) {
    void* const tensor = PyCapsule_GetPointer(capsule.ptr(), fresh<Managed>);
    if (tensor == nullptr) throw py::error_already_set();
    capsule.set_name(new_name);
    return ten::from_dlpack<const float, 2>(static_cast<Managed*>(tensor));
}

auto from_python(const py::object& array) {
    py::capsule capsule = array.attr("__dlpack__")("max_version"_a = py::make_tuple(1, 0));
    return PyCapsule_IsValid(capsule.ptr(), fresh<legacy>) != 0
               ? take<legacy>(capsule, "used_dltensor")
               : take<versioned>(capsule, "used_dltensor_versioned");
}

template <class Managed> py::capsule offer(Managed* tensor) {
    return py::capsule(tensor, fresh<Managed>, [](PyObject* self) {
        if (PyCapsule_IsValid(self, fresh<Managed>) == 0) return;
        auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(self, fresh<Managed>));
        unused->deleter(unused);
    });
}

legacy* as_legacy(versioned* tensor) {
    return new legacy{tensor->dl_tensor, tensor, [](legacy* self) {
                          auto* const inner = static_cast<versioned*>(self->manager_ctx);
                          inner->deleter(inner);
                          delete self;
                      }};
}

using pair = std::pair<int, int>;
constexpr pair cpu{kDLCPU, 0};

/// What numpy.from_dlpack and torch.from_dlpack take.
struct result {
    /// Each copy of this view keeps the elements alive, so an array may outlive the result.
    decltype(ten::from_dlpack<float, 2>(std::declval<versioned*>())) view;

    explicit result(versioned* tensor) : view(ten::from_dlpack<float, 2>(tensor)) {}

    py::capsule dlpack(const py::object& stream, std::optional<pair> max_version,
                       std::optional<pair> device, std::optional<bool> copy) const {
        if (!stream.is_none()) throw py::value_error("stream must be None on the CPU");
        if (device.value_or(cpu) != cpu) throw py::buffer_error("dl_device must be the CPU");

        versioned* const tensor = copy == true ? ten::to_dlpack(ten::dynamic_tensor<float, 2>(view))
                                               : ten::to_dlpack(decltype(view)(view));
        if (copy == true) tensor->flags |= DLPACK_FLAG_BITMASK_IS_COPIED;
        return max_version && max_version->first >= 1 ? offer(tensor) : offer(as_legacy(tensor));
    }
};

result gated_norm(const py::object& values, const py::object& gates) {
    const auto x = from_python(values), gate = from_python(gates);
    const auto gated = x * sigmoid(gate);
    return result(ten::to_dlpack(gated * rsqrt(mean(gated * gated, 1, ten::keepdims) + 1e-5f)));
}

} // namespace

PYBIND11_MODULE(fused, module) {
    py::register_exception<ten::error>(module, "Error", PyExc_ValueError);
    py::class_<result>(module, "Result")
        .def("__dlpack__", &result::dlpack, py::kw_only(), "stream"_a = py::none(),
             "max_version"_a = py::none(), "dl_device"_a = py::none(), "copy"_a = py::none())
        .def("__dlpack_device__", [](const result&) { return cpu; });
    module.def("gated_norm", gated_norm, "x"_a, "gate"_a,
               "The RMS norm of each row of x * sigmoid(gate), for float32 matrices.");
}
