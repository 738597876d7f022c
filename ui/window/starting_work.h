#pragma once

#include "core/workspace/folder/listing.h"
#include "ui/model/work.h"
#include "ui/window/opener.h"

// Opens what a request names. All of it reads files, and so runs in the background.
namespace diptych {

/// As one input, among the files beside it.
Work startWork(const OpenRequest& request);

/// With the first file of a listing that opens. Folders of labels and layers are paired by name.
Work startWorkIn(const detail::Listing& listing, const OpenRequest& request, Warnings& warnings);

/// Of a folder or an archive; without items if the name is of one input.
detail::Listing filesOf(const std::string& name, Warnings& warnings);

/// Lets a work step through the files beside its input, if there are any.
void lookBeside(Work& work, bool keyed);

}  // namespace diptych
