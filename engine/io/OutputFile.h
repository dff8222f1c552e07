#pragma once

#include "engine/model/Error.h"

#include <filesystem>
#include <string_view>

namespace tracklens {

class WriteError : public Error {
public:
    WriteError(const std::string& message, std::error_code code) : Error(message), m_code(code) {}
    std::error_code code() const { return m_code; }

private:
    std::error_code m_code;
};

/// Writes the file whole or not at all, making its folder if need be. Throws WriteError, and then leaves an older file
/// of that name as it was.
void writeFileAtomically(const std::filesystem::path& file, std::string_view content);

} // namespace tracklens
