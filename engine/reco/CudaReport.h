#pragma once

#include <string>
#include <vector>

namespace tracklens {

struct CudaReport {
    bool usable = false;
    std::string verdict;            ///< the card that is used, or why none can be
    std::vector<std::string> facts; ///< what the program was built for, the driver, and each card
};

/// Starts the CUDA back end, and asks the driver what there is.
CudaReport examineCuda();

} // namespace tracklens
