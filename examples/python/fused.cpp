// A Python module that runs a fused formula on NumPy's and PyTorch's arrays, with no copies.
#include <tenfold/dlpack.hpp>

#include <pybind11/pybind11.h>

namespace py = pybind11;
namespace ten = tenfold;
using namespace py::literals;

namespace {

// Python passes DLPack tensors in capsules. Whoever takes one renames it, and must then delete it.
constexpr const char *fresh = "dltensor_versioned", *taken = "used_dltensor_versioned";

DLManagedTensorVersioned* tensor_in(PyObject* capsule) {
    return static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(capsule, fresh));
}

auto from_python(const py::object& array) {
    py::capsule capsule = array.attr("__dlpack__")("max_version"_a = py::make_tuple(1, 0));
    DLManagedTensorVersioned* const tensor = tensor_in(capsule.ptr());
    if (tensor == nullptr) throw py::error_already_set();
    capsule.set_name(taken);
    return ten::from_dlpack<const float, 2>(tensor);
}

/// What numpy.from_dlpack and torch.from_dlpack take, once.
struct result {
    py::capsule capsule;

    explicit result(DLManagedTensorVersioned* tensor)
        : capsule(tensor, fresh, [](PyObject* self) {
              if (PyCapsule_IsValid(self, fresh) != 0) tensor_in(self)->deleter(tensor_in(self));
          }) {}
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
        .def("__dlpack__", [](const result& self, const py::kwargs&) { return self.capsule; })
        .def("__dlpack_device__", [](const result&) { return py::make_tuple(int{kDLCPU}, 0); });
    module.def("gated_norm", gated_norm, "x"_a, "gate"_a,
               "The RMS norm of each row of x * sigmoid(gate), for float32 matrices.");
}
