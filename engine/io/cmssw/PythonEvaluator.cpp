#include "engine/io/cmssw/PythonEvaluator.h"

#include "engine/io/text/FileError.h"
#include "engine/io/text/Numbers.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <utility>

namespace tracklens::python {
namespace {

using enum Value::Kind;

/// In values made; a hundred tokens looked at count as one.
constexpr std::size_t maxWork = 4'000'000;
constexpr std::size_t tokensPerValue = 100;
constexpr int maxDepth = 100;
constexpr int maxClauses = 8; ///< of one comprehension
constexpr int comparisonPrecedence = 3;
constexpr int signPrecedence = 6;

/// 0 for a token that is no binary operator.
int precedenceOf(const Token& token) {
    static const std::map<std::string_view, int> table{{"or", 1}, {"and", 2}, {"==", 3}, {"!=", 3}, {"<", 3},
                                                       {"<=", 3}, {">", 3},   {">=", 3}, {"+", 4},  {"-", 4},
                                                       {"*", 5},  {"/", 5},   {"//", 5}, {"%", 5},  {"**", 7}};
    const auto found = table.find(token.text);
    return token.kind == Token::Kind::Text || found == table.end() ? 0 : found->second;
}

[[noreturn]] void failToken(const Token& token) {
    throw Unreadable(concat("it holds ", excerpt(token.text), " where that is not understood"));
}

Value numberOf(const Token& token) {
    std::string digits(token.text);
    std::erase(digits, '_');
    const std::optional<double> number = parseReal(digits);
    if (!number || !std::isfinite(*number))
        failToken(token);
    return Value::ofNumber(*number);
}

/// Sets a variable until it goes out of scope.
template <class T>
class Override {
public:
    Override(T& variable, T value) : m_variable(variable), m_before(std::exchange(variable, std::move(value))) {}
    Override(const Override&) = delete;
    ~Override() { m_variable = std::move(m_before); }

private:
    T& m_variable;
    T m_before;
};

} // namespace

Value Evaluator::evaluate(std::span<const Token> tokens, std::size_t first) {
    m_tokens = tokens;
    return orUnknown({first, tokens.size()});
}

void Evaluator::charge(std::size_t work) {
    m_work += work;
    if (m_work > maxWork * tokensPerValue)
        failAt(m_origin, m_tokens.empty() ? 1 : m_tokens.front().line, "the file's expressions make more than ",
               maxWork, " values");
}

Value Evaluator::charged(Value value) {
    charge(value.weight() * tokensPerValue);
    return value;
}

std::size_t Evaluator::after(std::size_t token) const {
    return std::max(token, m_tokens[token].closer) + 1;
}

std::size_t Evaluator::find(Span span, std::string_view word) {
    std::size_t at = span.first;
    for (; at < span.last && !m_tokens[at].is(word); at = after(at))
        charge(1);
    return std::min(at, span.last);
}

std::vector<Evaluator::Span> Evaluator::split(Span span, std::string_view separator) {
    std::vector<Span> parts;
    for (; span.first <= span.last; span.first = parts.back().last + 1)
        parts.push_back({span.first, find(span, separator)});
    return parts;
}

Value Evaluator::orUnknown(Span span) {
    Value value;
    try {
        value = expression(span);
    } catch (const Unreadable& reason) {
        value = charged(Value::unknown(reason.what()));
    }
    value.line = m_tokens[std::min(span.first, m_tokens.size() - 1)].line;
    return value;
}

Value Evaluator::expression(Span span) {
    for (std::size_t test = find(span, "if"); test < span.last; test = find(span, "if")) {
        const std::size_t otherwise = find({test, span.last}, "else");
        const Override deeper(m_depth, m_depth + 1);
        if (otherwise == span.last || m_depth > maxDepth)
            failToken(m_tokens[test]);
        const bool holds = expression({test + 1, otherwise}).asNumber() != 0;
        span = holds ? Span{span.first, test} : Span{otherwise + 1, span.last};
    }
    Value value = binary(span, 1);
    if (!span.empty())
        failToken(m_tokens[span.first]);
    return value;
}

Value Evaluator::binary(Span& rest, int leastPrecedence) {
    const Override deeper(m_depth, m_depth + 1);
    if (rest.empty() || m_depth > maxDepth)
        throw Unreadable(rest.empty() ? "a value is missing" : "it is nested too deeply");
    Value value;
    if (const Token& sign = m_tokens[rest.first]; sign.is("-") || sign.is("+")) {
        ++rest.first;
        value = applyOperator(sign.text, Value::ofNumber(0), binary(rest, signPrecedence));
    } else if (sign.is("not")) {
        ++rest.first;
        value = Value::ofNumber(binary(rest, comparisonPrecedence).asNumber() == 0 ? 1 : 0);
    } else {
        value = operand(rest);
    }
    for (bool compared = false; !rest.empty() && precedenceOf(m_tokens[rest.first]) >= leastPrecedence;) {
        const Token& symbol = m_tokens[rest.first++];
        const int precedence = precedenceOf(symbol);
        // In Python a < b < c is not (a < b) < c.
        if (precedence == comparisonPrecedence && std::exchange(compared, true))
            failToken(symbol);
        const Value right = binary(rest, symbol.is("**") ? precedence : precedence + 1);
        value = charged(applyOperator(symbol.text, value, right));
    }
    return value;
}

Value Evaluator::operand(Span& rest) {
    const Token& token = m_tokens[rest.first];
    Value value;
    if (token.kind == Token::Kind::Name) {
        value = named(rest);
    } else {
        if (token.closer > 0)
            value = bracketed(rest.first);
        else if (token.kind == Token::Kind::Text)
            value = {Text, 0, std::string(token.text)};
        else
            value = numberOf(token);
        rest.first = after(rest.first);
    }
    for (; !rest.empty() && m_tokens[rest.first].is("["); rest.first = after(rest.first))
        value = subscript(value, {rest.first + 1, m_tokens[rest.first].closer});
    return charged(std::move(value));
}

/// A dotted name, with the call that follows it if there is one.
Value Evaluator::named(Span& rest) {
    std::string path;
    const Value* found = nullptr;
    const Value* owner = nullptr;
    std::string_view last;
    for (bool more = true; more; rest.first += more ? 1 : 0) {
        last = m_tokens[rest.first++].text;
        path += concat(path.empty() ? "" : ".", last);
        charge(path.size());
        const auto variable = variables.find(path);
        owner = found;
        found = variable != variables.end() ? &variable->second : found ? found->find(last) : nullptr;
        more = rest.first + 1 < rest.last && m_tokens[rest.first].is(".") &&
               m_tokens[rest.first + 1].kind == Token::Kind::Name;
    }
    if (rest.empty() || !m_tokens[rest.first].is("(")) {
        if (path == "True" || path == "False")
            return Value::ofNumber(path == "True" ? 1 : 0);
        if (!found || (found->kind == Unknown && found->text.empty()))
            throw Unreadable(concat(excerpt(path), " is not defined in this file"));
        return *found;
    }
    // The arguments may rebind variables, so the module that is cloned is copied first.
    const bool clones = last == "clone" && (!owner || owner->kind == Table);
    Value result = charged(owner ? *owner : found && found->kind == Table ? *found : Value{Table});
    // The name of a module from another file is all that tells its type.
    if (clones && !owner)
        result.text = path.substr(0, path.rfind('.'));
    const bool constructs = !owner && found && found->kind == Table;
    Value keywords{Table};
    const Value arguments = sequence({rest.first + 1, m_tokens[rest.first].closer}, &keywords);
    rest.first = after(rest.first);
    if (clones || (constructs && !keywords.items.empty()))
        result.update(keywords);
    else if (last != "value" || !owner)
        result = callFunction(path.starts_with("cms.") ? last : path, arguments.items, keywords);
    return result;
}

Value Evaluator::bracketed(std::size_t opener) {
    const Span inside{opener + 1, m_tokens[opener].closer};
    if (m_tokens[opener].is("{")) {
        Value table{Table};
        for (const Span item : split(inside, ",")) {
            if (item.empty())
                continue;
            const Token& key = m_tokens[item.first];
            if (key.kind != Token::Kind::Text || find(item, ":") != item.first + 1)
                failToken(key);
            Value value = orUnknown({item.first + 2, item.last});
            value.key = key.text;
            table[key.text] = std::move(value);
        }
        return table;
    }
    const bool isGroup = m_tokens[opener].is("(") && !inside.empty() && find(inside, ",") == inside.last &&
                         find(inside, "for") == inside.last;
    return isGroup ? expression(inside) : sequence(inside);
}

Value Evaluator::subscript(const Value& value, Span inside) {
    const std::vector<Span> parts = split(inside, ":");
    if (value.kind == Table && parts.size() == 1) {
        const Value* item = value.find(expression(inside).text);
        return item ? *item : Value::unknown("it asks for a key that is not there");
    }
    const std::vector<Value>& items = value.asList();
    const auto size = static_cast<double>(items.size());
    const auto position = [&](Span span, double byDefault) {
        const double index = span.empty() ? byDefault : expression(span).asNumber();
        return index < 0 ? index + size : index;
    };
    if (parts.size() == 1) {
        const double index = position(inside, size);
        if (!(index >= 0 && index < size))
            throw Unreadable("it asks for an element beyond the end of a list");
        return items[static_cast<std::size_t>(index)];
    }
    const double step = parts.size() == 2 || parts[2].empty() ? 1 : expression(parts[2]).asNumber();
    if (parts.size() > 3 || step < 1)
        throw Unreadable("it takes a slice that does not run forwards");
    const auto end = static_cast<std::size_t>(std::clamp(position(parts[1], size), 0.0, size));
    Value slice = Value::ofList({});
    for (auto k = static_cast<std::size_t>(std::clamp(position(parts[0], 0), 0.0, size)); k < end;
         k += static_cast<std::size_t>(std::min(step, size)))
        slice.items.push_back(items[k]);
    return charged(std::move(slice));
}

/// The items of a list or, with `keywords`, the arguments of a call.
Value Evaluator::sequence(Span inside, Value* keywords) {
    Value list = Value::ofList({});
    if (const std::size_t loop = find(inside, "for"); loop < inside.last) {
        comprehend({inside.first, loop}, {loop, inside.last}, list, 0);
        return keywords ? Value::ofList({list}) : list;
    }
    for (const Span item : split(inside, ",")) {
        if (item.empty())
            continue;
        const Token& first = m_tokens[item.first];
        if (keywords && item.first + 1 < item.last && m_tokens[item.first + 1].is("=")) {
            Value value = orUnknown({item.first + 2, item.last});
            value.key = first.text;
            (*keywords)[first.text] = std::move(value);
        } else if (first.is("*")) {
            const Value spread = expression({item.first + 1, item.last});
            list.items.insert(list.items.end(), spread.asList().begin(), spread.items.end());
        } else if (keywords && first.is("**")) {
            const Value spread = expression({item.first + 1, item.last});
            keywords->update(callFunction("dict", {spread}, {}));
        } else {
            list.items.push_back(orUnknown(item));
        }
    }
    return list;
}

/// `clauses` is what is left of "for NAMES in LIST" and "if CONDITION".
void Evaluator::comprehend(Span element, Span clauses, Value& list, int depth) {
    charge(tokensPerValue);
    if (clauses.empty()) {
        list.items.push_back(orUnknown(element));
        return;
    }
    const Span rest{clauses.first + 1, clauses.last};
    const Span later{std::min(find(rest, "for"), find(rest, "if")), clauses.last};
    const std::size_t in = find({rest.first, later.first}, "in");
    if (m_tokens[clauses.first].is("if") && depth < maxClauses) {
        if (expression({rest.first, later.first}).asNumber() != 0)
            comprehend(element, later, list, depth + 1);
        return;
    }
    if (in == later.first || depth >= maxClauses)
        failToken(m_tokens[clauses.first]);
    const Value source = expression({in + 1, later.first});
    const bool inBrackets = m_tokens[rest.first].closer + 1 == in;
    const std::vector<Span> names = split(inBrackets ? Span{rest.first + 1, in - 1} : Span{rest.first, in}, ",");
    for (const Value& item : source.asList()) {
        if (names.size() > 1 && item.asList().size() != names.size())
            throw Unreadable("it unpacks a list of another length");
        std::list<Override<Value>> bound;
        for (std::size_t k = 0; k < names.size(); ++k)
            bound.emplace_front(variables[std::string(m_tokens[names[k].first].text)],
                                names.size() > 1 ? item.items[k] : item);
        comprehend(element, later, list, depth + 1);
    }
}

} // namespace tracklens::python
