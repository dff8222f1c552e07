#include "engine/io/cmssw/PythonTokens.h"

#include "engine/io/text/FileError.h"

#include <algorithm>
#include <utility>

namespace tracklens::python {
namespace {

constexpr std::size_t maxNesting = 50;

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordPart(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

class Tokenizer {
public:
    Tokenizer(std::string_view text, const std::string& origin) : m_text(text), m_origin(origin) {}

    Source run() {
        while (m_at < m_text.size())
            step();
        if (!m_open.empty())
            failAt(m_origin, m_statement.tokens[m_open.back()].line, "this bracket is never closed");
        endStatement();
        return std::move(m_source);
    }

private:
    char peek(std::size_t ahead = 0) const { return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0'; }
    bool atLineBreak() const { return peek() == '\n' || peek() == '\r'; }

    void passLineBreak() {
        m_at += peek() == '\r' && peek(1) == '\n' ? 2 : 1;
        ++m_line;
    }

    void endStatement() {
        if (!m_statement.tokens.empty())
            m_source.statements.push_back({std::exchange(m_statement.tokens, {}), m_statement.indent});
    }

    void add(Token::Kind kind, std::size_t from) {
        m_statement.tokens.push_back({kind, m_text.substr(from, m_at - from), m_line});
    }

    void step() {
        const std::size_t from = m_at;
        const char c = peek();
        if (atLineBreak()) {
            passLineBreak();
            if (m_open.empty()) {
                endStatement();
                m_statement.indent = std::min(m_text.find_first_not_of(" \t", m_at), m_text.size()) - m_at;
            }
        } else if (c == ' ' || c == '\t' || c == '\f' || c == '\\') {
            ++m_at;
            if (c == '\\' && atLineBreak())
                passLineBreak();
        } else if (c == '#') {
            m_at = std::min(m_text.find_first_of("\r\n", m_at), m_text.size());
            m_source.comments.push_back({Token::Kind::Text, m_text.substr(from + 1, m_at - from - 1), m_line});
        } else if (c == '"' || c == '\'') {
            readText();
        } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
            const auto inExponent = [&] { return (peek() == '-' || peek() == '+') && (m_text[m_at - 1] | 32) == 'e'; };
            while (isWordPart(peek()) || peek() == '.' || inExponent())
                ++m_at;
            add(Token::Kind::Number, from);
        } else if (isWordPart(c)) {
            while (isWordPart(peek()))
                ++m_at;
            add(Token::Kind::Name, from);
        } else {
            readSymbol();
        }
    }

    void readText() {
        const std::string quote(peek(1) == peek() && peek(2) == peek() ? 3 : 1, peek());
        const std::size_t firstLine = m_line;
        m_at += quote.size();
        const std::size_t from = m_at;
        for (bool escaped = false; escaped || !m_text.substr(m_at).starts_with(quote);) {
            if (m_at >= m_text.size() || (atLineBreak() && !escaped && quote.size() == 1))
                failAt(m_origin, firstLine, "this string is never closed");
            escaped = !escaped && peek() == '\\';
            if (atLineBreak())
                passLineBreak();
            else
                ++m_at;
        }
        add(Token::Kind::Text, from);
        m_at += quote.size();
    }

    void readSymbol() {
        constexpr std::string_view openers = "([{";
        constexpr std::string_view closers = ")]}";
        const std::size_t from = m_at;
        const char c = peek();
        const bool isPair = ((c == '*' || c == '/') && peek(1) == c) ||
                            (peek(1) == '=' && std::string_view("=!<>+-*/").find(c) != std::string_view::npos);
        m_at += isPair ? 2 : 1;
        std::vector<Token>& tokens = m_statement.tokens;
        if (c == ';' && m_open.empty()) {
            endStatement();
            return;
        }
        if (openers.find(c) != std::string_view::npos) {
            m_open.push_back(tokens.size());
            if (m_open.size() > maxNesting)
                failAt(m_origin, m_line, "brackets are nested more than ", maxNesting, " deep");
        } else if (const std::size_t which = closers.find(c); which != std::string_view::npos) {
            if (m_open.empty() || tokens[m_open.back()].text[0] != openers[which])
                failAt(m_origin, m_line, "'", c, "' closes no bracket of its kind");
            tokens[m_open.back()].closer = tokens.size();
            m_open.pop_back();
        }
        add(Token::Kind::Symbol, from);
    }

    std::string_view m_text;
    const std::string& m_origin;
    std::size_t m_at = 0;
    std::size_t m_line = 1;
    std::vector<std::size_t> m_open;
    Statement m_statement;
    Source m_source;
};

} // namespace

Source tokenize(std::string_view text, const std::string& origin) {
    return Tokenizer(text, origin).run();
}

} // namespace tracklens::python
