#pragma once

#include "engine/io/cmssw/PythonTokens.h"
#include "engine/io/cmssw/PythonValue.h"

#include <map>
#include <span>

namespace tracklens::python {

/// Folds constant expressions: literals, lists, comprehensions, arithmetic, and the calls of callFunction().
/// It can reach nothing outside the file, and the work it does for one file is bounded.
class Evaluator {
public:
    /// By dotted name, such as "process.pixelTracks".
    std::map<std::string, Value, std::less<>> variables;

    /// `origin` names the file in messages.
    explicit Evaluator(std::string origin) : m_origin(std::move(origin)) {}

    /// The value of the tokens from `first` on, which is Unknown if they cannot be read. Throws Error once the file
    /// has cost too much work.
    Value evaluate(std::span<const Token> tokens, std::size_t first);

    /// Counts a value that was made or copied towards that limit.
    Value charged(Value value);
    /// The same for so many tokens that were looked at.
    void charge(std::size_t work);

private:
    /// Tokens from `first` to before `last`.
    struct Span {
        std::size_t first = 0;
        std::size_t last = 0;

        bool empty() const { return first >= last; }
    };

    std::size_t after(std::size_t token) const;
    /// Outside brackets; span.last if it is not there.
    std::size_t find(Span span, std::string_view word);
    std::vector<Span> split(Span span, std::string_view separator);

    Value orUnknown(Span span);
    Value expression(Span span);
    Value binary(Span& rest, int leastPrecedence);
    Value operand(Span& rest);
    Value named(Span& rest);
    Value bracketed(std::size_t opener);
    Value subscript(const Value& value, Span inside);
    Value sequence(Span inside, Value* keywords = nullptr);
    void comprehend(Span element, Span clauses, Value& list, int depth);

    std::string m_origin;
    std::span<const Token> m_tokens;
    std::size_t m_work = 0;
    int m_depth = 0;
};

} // namespace tracklens::python
