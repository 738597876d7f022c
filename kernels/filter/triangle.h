#pragma once

#include <span>

#include "kernels/filter/regrid.h"
#include "kernels/runtime/stream.h"

namespace diptych::kernels::detail {

/// Computes all of the functor's output; or, while the stream has `JointTriangles`, leaves that to them.
void meanUnderTriangles(Stream& stream, const TriangleMean& mean);

/// Gathers a GPU's small triangle filters, none of which may need another's result, into one launch.
class JointTriangles {
 public:
  explicit JointTriangles(Stream& stream);
  JointTriangles(const JointTriangles&) = delete;
  JointTriangles& operator=(const JointTriangles&) = delete;
  ~JointTriangles();

  void launch();

 private:
  Stream& stream_;
  std::shared_ptr<std::vector<TriangleMean>> waiting_;
};

/// True for a plane of whole numbers with no nodata or alpha, whose axes stay apart. Photographs are such.
bool isPlainResize(const TriangleMean& mean);

void meanUnderTrianglesOnGpu(Stream& stream, std::span<const TriangleMean> means);

}  // namespace diptych::kernels::detail
