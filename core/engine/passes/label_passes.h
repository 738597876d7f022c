#pragma once

#include "core/engine/passes/chain.h"
#include "kernels/labels/components.h"
#include "kernels/labels/distance.h"

// Work on all of one channel of labels, in their integer type. The chain only lends its engine.
namespace diptych::detail {

/// Gives the label of each of an image's blobs, which come in the order of their first cells.
using ChooseLabels = std::function<std::vector<kernels::detail::Label>(const std::vector<kernels::detail::BlobFacts>&)>;

/// Without `choose`, the blobs are numbered from 1.
PassPtr blobPass(const Chain& chain, Key key, const PassPtr& labels, const Description& output,
                 kernels::detail::BlobRule rule, ChooseLabels choose = {});

/// Plain floats. The grid's axes are taken to be square to each other.
PassPtr distancePass(const Chain& chain, Key key, const PassPtr& labels, const Description& output, Vec3 cellLengths,
                     bool toObjects);

/// Parts numbered blobs by their distances. This runs on the host, with all of both in memory or in mapped files.
PassPtr watershedPass(const Chain& chain, Key key, const PassPtr& blobs, const PassPtr& distances, Vec3 cellLengths,
                      double peaksApart);

}  // namespace diptych::detail
