// The one function that the device has beyond HSA's.
#include "attachment.h"

namespace simulated {
namespace {

const Attachment* attached = nullptr;

}  // namespace

const Attachment* attachment() { return attached; }

// To be called before HIP starts the device. What it is given must last until the process ends.
extern "C" void simulated_device_attach(const Attachment* given) { attached = given; }

}  // namespace simulated
