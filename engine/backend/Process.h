#pragma once

namespace tracklens {

/// Sets up the CUDA driver and the allocator for many pipelines side by side. It changes the environment, so call it
/// at the start of main(), before there is a second thread. Without it the results are the same.
void prepareProcess();

} // namespace tracklens
