#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tracklens::python {

struct Token {
    enum class Kind : std::uint8_t { Name, Number, Text, Symbol };

    Kind kind = Kind::Symbol;
    std::string_view text; ///< a Text is without its quotes
    std::size_t line = 1;
    std::size_t closer = 0; ///< for an opening bracket, the index of the one that closes it; else 0

    bool is(std::string_view word) const { return kind != Kind::Text && text == word; }
};

struct Statement {
    std::vector<Token> tokens;
    std::size_t indent = 0;
};

/// The tokens point into the text that they were read from.
struct Source {
    std::vector<Statement> statements;
    std::vector<Token> comments; ///< without the '#'
};

/// Throws Error, naming `origin` and the line, for a string or a bracket that is not closed.
Source tokenize(std::string_view text, const std::string& origin);

} // namespace tracklens::python
