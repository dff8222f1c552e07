#pragma once

#include "engine/io/cmssw/PythonTokens.h"
#include "engine/io/cmssw/PythonValue.h"

namespace tracklens::python {

/// A statement that may change a module, but that only running the file could tell.
struct SkippedStatement {
    std::size_t line = 0;
    std::string text; ///< its beginning
    std::vector<std::string> modules;
};

struct Configuration {
    /// Tables, in the order of their definitions. The key of each is its name without "process.".
    /// A SwitchProducer stands here as its cases, each named LABEL@CASE.
    std::vector<Value> modules;
    std::vector<SkippedStatement> skipped;
};

/// Follows the assignments of a CMSSW configuration, and its loops over constants, without running it. Throws Error.
Configuration readModules(const Source& source, const std::string& origin);

} // namespace tracklens::python
