#include "engine/io/cmssw/PythonValue.h"

#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tracklens::python {
namespace {

using enum Value::Kind;

constexpr std::size_t maxParameters = 1000;

void checkLength(double length) {
    if (!(length <= maxItems))
        throw Unreadable(concat("it makes a list of more than ", maxItems, " items"));
}

[[noreturn]] void failKind(const Value& value, std::string_view expected) {
    throw Unreadable(value.kind == Unknown ? value.text
                                           : concat("it holds something else where ", expected, " is due"));
}

Value repeated(const Value& list, double times) {
    checkLength(std::max(times, 0.0) * list.weight());
    Value result = Value::ofList({});
    for (int k = 0; k < times && !list.items.empty(); ++k)
        result.items.insert(result.items.end(), list.items.begin(), list.items.end());
    return result;
}

Value range(const std::vector<Value>& arguments) {
    const double first = arguments.size() > 1 ? arguments[0].asNumber() : 0;
    const double step = arguments.size() > 2 ? arguments[2].asNumber() : 1;
    const double count = std::ceil((arguments[arguments.size() > 1 ? 1 : 0].asNumber() - first) / step);
    checkLength(count);
    Value result = Value::ofList({});
    for (int k = 0; k < count; ++k)
        result.items.push_back(Value::ofNumber(first + k * step));
    return result;
}

Value zipped(const std::vector<Value>& lists) {
    std::size_t length = maxItems;
    for (const Value& list : lists)
        length = std::min(length, list.asList().size());
    Value result = Value::ofList(std::vector(length, Value::ofList({})));
    for (const Value& list : lists) {
        for (std::size_t k = 0; k < length; ++k)
            result.items[k].items.push_back(list.items[k]);
    }
    return result;
}

/// Of numbers, or of lists if `total` is one.
Value summed(const Value& items, Value total) {
    for (const Value& item : items.asList()) {
        if (total.kind != List) {
            total = applyOperator("+", total, item);
            continue;
        }
        checkLength(total.items.size() + item.asList().size());
        total.items.insert(total.items.end(), item.items.begin(), item.items.end());
    }
    return total;
}

Value callWithOne(std::string_view name, const Value& argument) {
    if (name == "double" || name == "bool" || name == "string" || name == "int32" || name == "uint32" ||
        name == "int64" || name == "uint64")
        return argument;
    if (name == "list" || name == "tuple")
        return Value::ofList(argument.asList());
    if (name == "len")
        return Value::ofNumber(argument.asList().size());
    if (name == "any" || name == "all") {
        const auto holds = [](const Value& item) { return item.asNumber() != 0; };
        const std::vector<Value>& items = argument.asList();
        return Value::ofNumber(name == "any" ? std::ranges::any_of(items, holds) : std::ranges::all_of(items, holds));
    }
    if (name == "enumerate")
        return zipped({range({Value::ofNumber(argument.asList().size())}), argument});
    if (name == "str")
        return argument.kind == Text ? argument : Value{Text, 0, roundedText(argument.asNumber(), 17)};
    if (name != "int" && name != "float" && name != "abs")
        throw Unreadable(concat("it calls ", excerpt(name)));
    const std::optional<double> parsed = argument.kind == Text ? parseReal(argument.text) : std::nullopt;
    const double number = parsed ? *parsed : argument.asNumber();
    if (std::isnan(number))
        throw Unreadable(excerpt(argument.text) + " is not a number");
    return Value::ofNumber(name == "int" ? std::trunc(number) : name == "abs" ? std::abs(number) : number);
}

} // namespace

double Value::asNumber() const {
    if (kind != Number)
        failKind(*this, "a number");
    return number;
}

const std::vector<Value>& Value::asList() const {
    if (kind != List)
        failKind(*this, "a list");
    return items;
}

const Value* Value::find(std::string_view itemKey) const {
    const auto found = std::ranges::find(items, itemKey, &Value::key);
    return kind == Table && found != items.end() ? &*found : nullptr;
}

Value& Value::operator[](std::string_view itemKey) {
    if (const auto found = std::ranges::find(items, itemKey, &Value::key); found != items.end())
        return *found;
    if (items.size() >= maxParameters)
        throw Unreadable(concat("it has more than ", maxParameters, " parameters"));
    return items.emplace_back(Value{.key = std::string(itemKey)});
}

void Value::update(const Value& changes) {
    for (const Value& change : changes.items) {
        if (Value& item = (*this)[change.key]; item.kind == Table && change.kind == Table)
            item.update(change);
        else
            item = change;
    }
}

std::size_t Value::weight() const {
    std::size_t sum = 1 + (text.size() + key.size()) / sizeof(Value);
    for (const Value& item : items)
        sum += item.weight();
    return sum;
}

Value applyOperator(std::string_view symbol, const Value& left, const Value& right) {
    if (symbol == "*" && (left.kind == List || right.kind == List))
        return left.kind == List ? repeated(left, right.asNumber()) : repeated(right, left.asNumber());
    if (symbol == "+" && left.kind == List) {
        checkLength(left.items.size() + right.asList().size());
        Value sum = left;
        sum.items.insert(sum.items.end(), right.items.begin(), right.items.end());
        return sum;
    }
    const double a = left.asNumber();
    const double b = right.asNumber();
    const std::map<std::string_view, double> results{{"+", a + b},
                                                     {"-", a - b},
                                                     {"*", a * b},
                                                     {"/", a / b},
                                                     {"//", std::floor(a / b)},
                                                     {"%", a - b * std::floor(a / b)},
                                                     {"**", std::pow(a, b)},
                                                     {"==", a == b},
                                                     {"!=", a != b},
                                                     {"<", a < b},
                                                     {"<=", a <= b},
                                                     {">", a > b},
                                                     {">=", a >= b},
                                                     {"and", a != 0 ? b : a},
                                                     {"or", a != 0 ? a : b}};
    const auto result = results.find(symbol);
    if (result == results.end() || !std::isfinite(result->second))
        throw Unreadable(concat(a, " ", symbol, " ", b, " is no finite number"));
    return Value::ofNumber(result->second);
}

bool isSwitchProducer(std::string_view type) {
    return type.substr(type.rfind('.') + 1).starts_with("SwitchProducer");
}

Value callFunction(std::string_view name, const std::vector<Value>& arguments, const Value& named) {
    if (name == "PSet" || name == "dict" || name == "EDProducer" || isSwitchProducer(name)) {
        Value table{Table, 0, std::string(isSwitchProducer(name) ? name : "")};
        for (const Value& argument : arguments) {
            if (argument.kind == Text)
                table.text = argument.text;
            else if (argument.kind == Table)
                table.update(argument);
            else
                failKind(argument, "a PSet");
        }
        table.update(named);
        return table;
    }
    if (name == "vdouble" || name == "vint32" || name == "vuint32" || name == "vint64" || name == "vuint64")
        return arguments.size() == 1 && arguments[0].kind != Number ? arguments[0] : Value::ofList(arguments);
    if (arguments.empty() || !named.items.empty())
        throw Unreadable(concat("it calls ", excerpt(name)));
    if (name == "range")
        return range(arguments);
    if (name == "zip")
        return zipped(arguments);
    if (name == "sum" && arguments.size() <= 2)
        return summed(arguments[0], arguments.size() > 1 ? arguments[1] : Value::ofNumber(0));
    if (arguments.size() > 1)
        throw Unreadable(concat("it calls ", excerpt(name), " with ", arguments.size(), " arguments"));
    return callWithOne(name, arguments[0]);
}

} // namespace tracklens::python
