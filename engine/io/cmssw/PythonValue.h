#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace tracklens::python {

/// The most items that one list may have.
inline constexpr std::size_t maxItems = 100'000;

/// An expression whose value cannot be had without running the file. The message says why.
class Unreadable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A constant of a configuration file. Wrappers such as cms.double are dropped, and True is 1.
struct Value {
    enum class Kind : std::uint8_t { Unknown, Number, Text, List, Table };

    Kind kind = Kind::Unknown;
    double number = 0;
    std::string text = {};         ///< of a Table, the type of its module if it is one; of an Unknown, the reason
    std::vector<Value> items = {}; ///< those of a Table have keys
    std::string key = {};
    std::size_t line = 0;

    static Value ofNumber(double number) { return {Kind::Number, number}; }
    static Value ofList(std::vector<Value> items) { return {Kind::List, 0, {}, std::move(items)}; }
    static Value unknown(std::string reason) { return {Kind::Unknown, 0, std::move(reason)}; }

    /// Both throw Unreadable for another kind.
    double asNumber() const;
    const std::vector<Value>& asList() const;

    const Value* find(std::string_view itemKey) const;
    /// Adds an Unknown if the key is new.
    Value& operator[](std::string_view itemKey);
    /// Takes the items of `changes`; a table is merged into a table.
    void update(const Value& changes);
    /// A measure of its memory: its items at any depth, and its text.
    std::size_t weight() const;
};

/// Arithmetic, comparisons, and the sum and repetition of lists. Throws Unreadable.
Value applyOperator(std::string_view symbol, const Value& left, const Value& right);

/// Such as SwitchProducerCUDA, whose entries are modules, one for each kind of machine.
bool isSwitchProducer(std::string_view type);

/// A constructor of the cms module, or a pure built-in such as range(). `named` is a Table. Throws Unreadable.
Value callFunction(std::string_view name, const std::vector<Value>& arguments, const Value& named);

} // namespace tracklens::python
