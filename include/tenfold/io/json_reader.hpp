// JSON as a series of events. A tree of hostile JSON would be many times its size.
#pragma once

#include <tenfold/io/file.hpp>

#include <nlohmann/json.hpp>

#include <map>

namespace tenfold::detail::safe {

using text_map = std::map<std::string, std::string>;

inline constexpr index_t max_header_bytes = 100'000'000,
                         max_entries = 100'000; // the first is the format's

/// It passes every single value to `value`, as text, and counts the depth.
class json_reader : public nlohmann::json_sax<nlohmann::json> {
  public:
    /// All readers go through this type, so that the parser is compiled once.
    void parse(const std::string& text) { nlohmann::json::sax_parse(text, this); }

    bool start_object(std::size_t) override { return ++depth_ > 0; }
    bool end_object() override { return depth_-- > 0; }
    bool start_array(std::size_t) override { return null() && ++depth_ > 0; }
    bool end_array() override { return depth_-- > 0; }

    bool null() override { return take(nullptr); }
    bool binary(binary_t&) override { return null(); }
    bool string(string_t& text) override { return take(&text); }
    bool boolean(bool truth) override { return take_text(truth ? "true" : "false"); }
    bool number_integer(number_integer_t n) override { return take_text(concatenate(n)); }
    bool number_unsigned(number_unsigned_t n) override { return take_text(concatenate(n)); }
    bool number_float(number_float_t, const string_t& text) override { return take(&text); }

    bool parse_error(std::size_t at, const std::string&,
                     const nlohmann::json::exception&) override {
        whole_.refuse(what_, " is not valid JSON, at its byte ", at);
    }

  protected:
    const file& whole_;
    index_t depth_ = 0;

    json_reader(const file& source, const char* what) : whole_(source), what_(what) {}

    void add(text_map& to, const std::string& key, const std::string& text) const {
        if (std::ssize(to) == max_entries)
            whole_.refuse(what_, " has more entries than the limit of ", max_entries);
        to.insert_or_assign(key, text);
    }

  private:
    const char* what_;

    /// Null stands for a value that has no text, such as a list.
    virtual void value(const std::string* text) = 0;

    bool take(const std::string* text) {
        if (depth_ == 0) whole_.refuse(what_, " is not a JSON object");
        value(text);
        return true;
    }
    bool take_text(const std::string& text) { return take(&text); }
};

} // namespace tenfold::detail::safe
