#pragma once

#include "core/view/look.h"

// Channels shown together, each in a colour and with a range of its own.

namespace diptych::detail {

/// Asks for a composite, where a channel's number is asked for.
constexpr int everyChannel = -2;

bool canBeComposite(const Description& data);
/// Under a microscope, that is the default.
bool isComposite(const Description& data, int wantedChannel);

/// Its name in the file, or else its colour or its number.
std::string channelTitle(const Description& data, int channel);
/// What the user chose, or else the channel's usual colour.
ChannelLook channelLookOf(const Description& data, const Look& look, int channel);
/// The key of one channel's range among the held ones.
std::string channelSubject(const std::string& subject, int channel);

/// Adds up the channels' light.
void colourComposite(const Patch& patch, const std::vector<ChannelLook>& channels, std::uint32_t* pixels);

}  // namespace diptych::detail
