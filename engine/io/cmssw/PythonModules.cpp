#include "engine/io/cmssw/PythonModules.h"

#include "engine/io/cmssw/PythonEvaluator.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens::python {
namespace {

using Tokens = std::span<const Token>;
using Block = std::span<const Statement>;
using enum Value::Kind;

constexpr std::size_t maxNameParts = 8;
constexpr int maxBlockDepth = 20;

/// Such as process.tracks.ptmin.
struct DottedName {
    std::vector<std::string_view> parts;
    std::size_t end; ///< the token after it

    DottedName(Tokens tokens, std::size_t first) : end(first) {
        while (end < tokens.size() && tokens[end].kind == Token::Kind::Name && parts.size() < maxNameParts) {
            parts.push_back(tokens[end++].text);
            if (end + 1 >= tokens.size() || !tokens[end].is("."))
                break;
            ++end;
        }
    }

    std::string prefix(std::size_t count) const {
        return joined(std::vector<std::string>(parts.begin(), parts.begin() + count), ".");
    }
};

std::string shortName(const std::string& name) {
    return name.substr(name.rfind('.') + 1);
}

bool mentions(Tokens tokens, std::string_view word) {
    return std::ranges::any_of(tokens, [word](const Token& token) { return token.is(word); });
}

/// The last "=" outside brackets; 0 if there is none.
std::size_t lastEquals(Tokens tokens) {
    std::size_t last = 0;
    for (std::size_t k = 0; k < tokens.size(); k = std::max(k, tokens[k].closer) + 1) {
        if (tokens[k].is("="))
            last = k;
    }
    return last;
}

class ModuleReader {
public:
    explicit ModuleReader(const std::string& origin) : m_evaluator(origin) {}

    /// Statements of one indentation, each with the deeper ones below it. `certain` tells that they would be run.
    void readBlock(Block block, bool certain, int depth) {
        Branch branch = Branch::Unsure;
        while (!block.empty()) {
            const Statement& head = block.front();
            const auto end = std::find_if(block.begin() + 1, block.end(),
                                          [&](const Statement& next) { return next.indent <= head.indent; });
            const Block body(block.begin() + 1, end);
            block = {end, block.end()};
            m_evaluator.charge(head.tokens.size() + body.size() + 100);
            if (body.empty() || !head.tokens.back().is(":") || depth > maxBlockDepth) {
                readStatement(head.tokens, certain);
                for (const Statement& statement : body)
                    readStatement(statement.tokens, false);
                branch = Branch::Unsure;
            } else if (!certain ||
                       !readCompound(Tokens(head.tokens).first(head.tokens.size() - 1), body, branch, depth)) {
                // The body knows a module that the loop runs over only by another name.
                if (head.tokens[0].is("for"))
                    listAsSkipped(head.tokens);
                readBlock(body, false, depth + 1);
                branch = Branch::Unsure;
            }
        }
    }

    Configuration finish() {
        for (auto& [name, value] : m_evaluator.variables) {
            if (value.kind != Table || value.line == 0)
                continue;
            if (!isSwitchProducer(value.text)) {
                m_result.modules.emplace_back(std::move(value)).key = shortName(name);
                continue;
            }
            for (Value& module : value.items) {
                module.key = concat(shortName(name), "@", module.key);
                if (module.kind == Table)
                    m_result.modules.push_back(std::move(module));
            }
        }
        std::ranges::stable_sort(m_result.modules, {}, &Value::line);
        return std::move(m_result);
    }

private:
    /// Whether a branch of the if statement so far was taken.
    enum class Branch : std::uint8_t { Unsure, Taken, NotTaken };

    /// Follows a for, if, elif or else whose header is constant; false for any other.
    bool readCompound(Tokens header, Block body, Branch& branch, int depth) {
        if (header.empty() || std::ranges::any_of(body, [](const Statement& statement) {
                return mentions(statement.tokens, "break") || mentions(statement.tokens, "continue");
            }))
            return false;
        if (header[0].is("for")) {
            branch = Branch::Unsure;
            return readLoop(header, body, depth);
        }
        if (header[0].is("if"))
            branch = Branch::NotTaken;
        else if (!(header[0].is("elif") || header[0].is("else")) || branch == Branch::Unsure)
            return false;
        if (branch == Branch::Taken)
            return true;
        const Value condition = header[0].is("else") ? Value::ofNumber(1) : m_evaluator.evaluate(header, 1);
        if (condition.kind == Number && condition.number != 0) {
            branch = Branch::Taken;
            readBlock(body, true, depth + 1);
        }
        return condition.kind == Number;
    }

    bool readLoop(Tokens header, Block body, int depth) {
        std::vector<std::string> names;
        std::size_t at = 1;
        for (; at < header.size() && !header[at].is("in"); ++at) {
            if (header[at].kind == Token::Kind::Name)
                names.emplace_back(header[at].text);
        }
        const Value source = m_evaluator.evaluate(header, at + 1);
        const auto unpacks = [&](const Value& item) {
            return names.size() == 1 || (item.kind == List && item.items.size() == names.size());
        };
        // The items are copies, so a change to one would be lost.
        const auto changesAnItem = [&](const Statement& statement) {
            return std::ranges::count(names, statement.tokens[0].text) > 0 || mentions(statement.tokens, "toModify");
        };
        if (source.kind != List || !std::ranges::all_of(source.items, unpacks))
            return false;
        if (std::ranges::any_of(body, changesAnItem)) {
            for (++at; at < header.size(); ++at)
                forget(DottedName(header, at), header[0].line);
            return false;
        }
        for (const Value& item : source.items) {
            for (std::size_t k = 0; k < names.size(); ++k)
                m_evaluator.variables[names[k]] = names.size() == 1 ? item : item.items[k];
            readBlock(body, true, depth + 1);
        }
        return true;
    }

    void readStatement(Tokens tokens, bool certain) {
        if (tokens[0].is("from") || tokens[0].is("import")) {
            readImport(tokens);
            return;
        }
        // Of "if x: y = 1", only the part that may change something.
        const auto colon = std::ranges::find_if(tokens, [](const Token& token) { return token.is(":"); });
        const bool oneLine = tokens[0].is("if") || tokens[0].is("elif") || tokens[0].is("else") || tokens[0].is("for");
        const DottedName target(tokens, oneLine ? colon - tokens.begin() + 1 : 0);
        // A producer that is defined inside a function is taken too: CMSSW's generated files have that form.
        certain = !oneLine && (certain || mentions(tokens, "EDProducer"));
        if (!certain || target.parts.empty() || !apply(target, tokens))
            skip(target, tokens);
    }

    bool apply(const DottedName& target, Tokens tokens) {
        try {
            return assign(target, tokens) || append(target, tokens);
        } catch (const Unreadable&) {
            return false;
        }
    }

    /// LIST.append(ITEM) or LIST.extend(ITEMS).
    bool append(DottedName target, Tokens tokens) {
        const std::string_view method = target.parts.back();
        target.parts.pop_back();
        if ((method != "append" && method != "extend") || !rootOf(target).first || target.end >= tokens.size() ||
            tokens[target.end].closer + 1 != tokens.size())
            return false;
        Value added = m_evaluator.evaluate(tokens, target.end);
        if (method == "append")
            added = Value::ofList({added});
        Value& list = placeOf(target, tokens[0].line);
        if (list.kind != List || added.kind != List)
            return false;
        list.items.insert(list.items.end(), added.items.begin(), added.items.end());
        return true;
    }

    /// What is imported from a _cfi file is a module with its defaults, of the type that its name tells.
    void readImport(Tokens tokens) {
        for (std::size_t k = 1; k < tokens.size(); ++k) {
            if (tokens[k].kind != Token::Kind::Name || !tokens[0].is("from") ||
                !(tokens[k - 1].is("import") || tokens[k - 1].is(",") || tokens[k - 1].is("(")))
                continue;
            const bool renamed = k + 2 < tokens.size() && tokens[k + 1].is("as");
            m_evaluator.variables[std::string(tokens[renamed ? k + 2 : k].text)] = {Table, 0,
                                                                                    std::string(tokens[k].text)};
        }
    }

    /// The variable that `name` lies in, and how many of its parts name it; null if there is none.
    std::pair<Value*, std::size_t> rootOf(const DottedName& name) {
        for (std::size_t count = name.parts.size(); count > 0; --count) {
            const auto found = m_evaluator.variables.find(name.prefix(count));
            if (found != m_evaluator.variables.end() && (found->second.kind != Unknown || count == name.parts.size()) &&
                name.prefix(count) != "process")
                return {&found->second, count};
        }
        return {nullptr, 0};
    }

    /// Makes the place if it is new.
    Value& placeOf(const DottedName& name, std::size_t line) {
        auto [place, count] = rootOf(name);
        if (!place || (place->kind != Table && count < name.parts.size()))
            return m_evaluator.variables[name.prefix(name.parts.size())];
        for (; count < name.parts.size(); ++count) {
            if (place->kind != Table)
                *place = {.kind = Table, .key = place->key};
            if (place->line == 0)
                place->line = line;
            place = &(*place)[name.parts[count]];
        }
        if (place->kind == Unknown && place->text.empty()) {
            place->text = "its earlier value is not in this file";
            place->line = line;
        }
        return *place;
    }

    /// NAME = VALUE, NAME += VALUE and its like, or NAME[INDEX] = VALUE.
    bool assign(const DottedName& target, Tokens tokens) {
        const bool indexed = target.end < tokens.size() && tokens[target.end].is("[");
        const std::size_t at = indexed ? tokens[target.end].closer + 1 : target.end;
        if (at >= tokens.size() || !(tokens[at].is("=") || tokens[at].is("+=") || tokens[at].is("-=") ||
                                     tokens[at].is("*=") || tokens[at].is("/=")))
            return false;
        if (lastEquals(tokens) > at) // a = b = 1
            return false;
        const double index = indexed ? m_evaluator.evaluate(tokens.first(at - 1), target.end + 1).asNumber() : 0;
        Value value = m_evaluator.evaluate(tokens, at + 1);
        Value* place = &placeOf(target, tokens[0].line);
        if (indexed) {
            const auto size = static_cast<double>(place->asList().size());
            if (!(index >= -size && index < size))
                return false;
            place = &place->items[static_cast<std::size_t>(index < 0 ? index + size : index)];
        }
        if (!tokens[at].is("="))
            value = m_evaluator.charged(applyOperator(tokens[at].text.substr(0, 1), *place, value));
        value.key = place->key;
        value.line = tokens[0].line;
        *place = std::move(value);
        return true;
    }

    /// A list or a number that a skipped statement may have changed is no longer known.
    void forget(const DottedName& name, std::size_t line) {
        if (Value* root = rootOf(name).first; root && root->kind != Table)
            *root = Value::unknown(
                concat("line ", line, " changes ", excerpt(name.parts[0]), " in a way that needs the file to be run"));
    }

    void skip(const DottedName& target, Tokens tokens) {
        forget(target, tokens[0].line);
        // The other targets of "a, b = 1, 2", "(a, b) = 1, 2" and "a = b = 1".
        for (std::size_t k = 1, equals = lastEquals(tokens); k < equals; ++k) {
            if (tokens[k - 1].is(",") || tokens[k - 1].is("=") || (k == 1 && tokens[0].closer > 0))
                forget(DottedName(tokens, k), tokens[0].line);
        }
        listAsSkipped(tokens);
    }

    /// Only if the statement names a module.
    void listAsSkipped(Tokens tokens) {
        SkippedStatement skipped{tokens[0].line, {}, {}};
        for (std::size_t k = 0; k < tokens.size(); ++k) {
            if (skipped.text.size() < 100)
                skipped.text += concat(
                    k > 0 && tokens[k - 1].kind == Token::Kind::Name && tokens[k].kind == Token::Kind::Name ? " " : "",
                    tokens[k].text.substr(0, 100));
            if (k > 0 && tokens[k - 1].is("."))
                continue;
            const DottedName name(tokens, k);
            if (const auto [root, count] = rootOf(name); root && root->kind == Table)
                skipped.modules.push_back(shortName(name.prefix(count)));
        }
        const bool repeats = !m_result.skipped.empty() && m_result.skipped.back().line >= skipped.line;
        if (!skipped.modules.empty() && !repeats && !tokens[0].is("return"))
            m_result.skipped.push_back(std::move(skipped));
    }

    Evaluator m_evaluator;
    Configuration m_result;
};

} // namespace

Configuration readModules(const Source& source, const std::string& origin) {
    ModuleReader reader(origin);
    reader.readBlock(source.statements, true, 0);
    return reader.finish();
}

} // namespace tracklens::python
