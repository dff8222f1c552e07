#pragma once

// A reader may refuse its input with an Error. Anything else that it throws is a fault, as is a broken promise.

#include "engine/io/OutputFile.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

#include <unistd.h>

#include <cstdlib>
#include <map>

namespace tracklens::fuzz {

inline void require(bool promise) {
    if (!promise)
        std::abort();
}

template <class Read>
void attempt(Read read) {
    try {
        read();
    } catch (const Error& error) {
        require(*error.what() != 0);
    }
}

/// For what must not be refused, such as a file that we wrote.
template <class Read>
void insist(Read read) {
    try {
        read();
    } catch (const Error&) {
        require(false);
    }
}

/// For a reader that takes only files. It is alone in its folder.
inline const std::filesystem::path& fileWith(const std::string& bytes) {
    static const std::filesystem::path file = std::filesystem::absolute(concat("input/", getpid(), "/input.bin"));
    writeFileAtomically(file, bytes);
    return file;
}

using Readers = std::map<std::string, void (*)(const std::string&)>;

/// $FUZZ_READER chooses among them; see tests/fuzz/run.
inline int feed(const Readers& readers, const std::uint8_t* data, std::size_t size) {
    static const char* const name = std::getenv("FUZZ_READER");
    attempt([&] { (name ? readers.at(name) : readers.begin()->second)({data, data + size}); });
    return 0;
}

} // namespace tracklens::fuzz
