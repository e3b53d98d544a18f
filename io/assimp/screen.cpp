#include "assimp/screen.hpp"

#include "common/budget.hpp"
#include "common/bytes.hpp"
#include "common/encoding.hpp"
#include "common/nesting.hpp"
#include "common/refusal.hpp"
#include "common/zip.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace pickray::io::detail {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view white_space = " \t\r\n";

/// Zero beyond the end, which assimp then finds for itself.
template <class T> T peek(std::string_view bytes, std::uint64_t at) {
    return at + sizeof(T) <= bytes.size() ? read_scalar<T>(&bytes[static_cast<std::size_t>(at)]) : T{};
}

std::uint64_t number_at(std::string_view text, std::size_t at) {
    at = std::min(text.find_first_not_of(" \t", at), text.size());
    std::uint64_t value = 0;
    std::from_chars(text.data() + at, text.data() + text.size(), value);
    return value;
}

[[noreturn]] void cut_short(std::string_view sign) { malformed("the file is truncated: ", sign); }

/// Text X, BVH, OpenGEX and LightWave's scenes.
void check_braces(std::string_view text) {
    std::uint64_t depth = 0;
    for (const char c : text) {
        if (c == '{') check_depth(++depth, "its braces");
        if (c == '}' && depth > 0) --depth;
    }
}

void check_binary_x(std::string_view bytes) {
    enum : std::uint16_t { name = 1, text, integer, guid = 5, integers, reals, open = 10, close };
    const std::uint64_t real_size = bytes.substr(12).starts_with("0064") ? 8 : 4;
    std::uint64_t depth = 0;
    for (std::uint64_t at = 16; at < bytes.size();) {
        const auto token = peek<std::uint16_t>(bytes, at);
        const std::uint64_t count = peek<std::uint32_t>(bytes, at += 2);
        if (token == name || token == text) at += 4 + count + (token == text ? 2 : 0);
        if (token == integer || token == guid) at += token == guid ? 16 : 4;
        if (token == integers || token == reals) at += 4 + count * (token == reals ? real_size : 4);
        if (token == open) check_depth(++depth, "its frames");
        if (token == close && depth > 0) --depth;
    }
}

/// Blocks of deflated data, each after its two sizes and a signature, and each able to quote the one before.
std::string unpack_x(std::string_view bytes, const Limits& limits) {
    constexpr std::size_t block_size = 1 << 15;
    Budget budget(limits, bytes.size(), most_inflation);
    std::string whole(bytes.substr(0, 16));
    for (std::size_t at = 22; at + 4 < bytes.size(); at += std::size_t{4} + peek<std::uint16_t>(bytes, at)) {
        budget.expand_for(block_size, "its blocks");
        append_inflated(whole, bytes.substr(at + 4, peek<std::uint16_t>(bytes, at)), block_size);
    }
    return whole;
}

void check_x(std::string_view bytes, const Limits& limits) {
    const std::string_view form = bytes.substr(8, 4);
    const std::string unpacked = form.ends_with("zip") ? unpack_x(bytes, limits) : "";
    if (!unpacked.empty()) bytes = unpacked;
    if (form.starts_with('t')) check_braces(bytes);
    if (form.starts_with('b')) check_binary_x(bytes);
}

/// XGL as a zlib stream.
void check_zgl(std::string_view bytes, const Limits& limits) {
    Budget budget(limits, bytes.size(), most_inflation);
    std::string text;
    append_inflated(text, bytes.substr(2), budget.left() + 1);
    budget.expand_for(text.size(), "its contents");
    screen_xml(text, limits);
}

/// The keyframer lists its nodes, each with the number of its parent.
void check_3ds(std::string_view bytes) {
    std::vector<std::uint64_t> depths;
    for (std::uint64_t at = 0; at + 6 <= bytes.size();) {
        const auto id = peek<std::uint16_t>(bytes, at);
        if (id == 0xB010) {
            const std::size_t name_end = std::min(bytes.find('\0', static_cast<std::size_t>(at + 6)), bytes.size());
            const auto parent = peek<std::uint16_t>(bytes, name_end + 5);
            depths.push_back(1 + (parent == 0xFFFF || depths.empty()
                                      ? 0
                                      : depths[std::min<std::size_t>(parent, depths.size() - 1)]));
            check_depth(depths.back(), "its nodes");
        }
        const bool holds_chunks = id == 0x4D4D || (id >= 0xB000 && id <= 0xB007);
        at += holds_chunks ? 6 : std::max<std::uint32_t>(peek<std::uint32_t>(bytes, at + 2), 6);
    }
}

void check_b3d(std::string_view bytes) {
    std::vector<std::uint64_t> ends;
    for (std::uint64_t at = 12; at + 8 <= bytes.size();) {
        while (!ends.empty() && ends.back() <= at) ends.pop_back();
        const std::string_view chunk = bytes.substr(static_cast<std::size_t>(at));
        const std::uint64_t end = at + 8 + peek<std::uint32_t>(chunk, 4);
        if (!chunk.starts_with("NODE")) {
            at = end;
            continue;
        }
        ends.push_back(end);
        check_depth(ends.size(), "its nodes");
        at += std::min(chunk.find('\0', 8), chunk.size()) + 1 + 10 * sizeof(float); // Its name and transform.
    }
}

/// Each object ends with the count of its children, which follow it. Gives whether all of them do.
bool check_ac3d(std::string_view text) {
    std::vector<std::uint64_t> awaited{1};
    for (std::size_t at = text.find("kids"); at != nowhere; at = text.find("kids", at + 1)) {
        if (white_space.find(text[at - 1]) == nowhere || awaited.empty()) continue;
        --awaited.back();
        awaited.push_back(number_at(text, at + 4));
        check_depth(awaited.size(), "its objects");
        while (!awaited.empty() && awaited.back() == 0) awaited.pop_back();
    }
    return awaited.empty();
}

/// Every entity of an IFC file refers to its parts, which makes no cycle. Only aggregates are stated from outside.
void check_ifc(std::string_view text) {
    std::vector<Nest> nests(1);
    std::vector<std::uint64_t> ids(1);
    std::unordered_map<std::uint64_t, std::uint32_t> numbers;
    const auto nest_of = [&](std::uint64_t id) {
        const auto [entry, is_new] = numbers.try_emplace(id, static_cast<std::uint32_t>(nests.size()));
        if (is_new) {
            nests.emplace_back();
            ids.push_back(id);
            nests[0].inner.push_back({entry->second});
        }
        return entry->second;
    };
    std::vector<std::uint32_t> named; // In this statement: the entity, then those that it refers to.
    std::size_t start = 0;
    std::size_t list = 0; // Where in `named` the statement's last parenthesis opened.
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\'') at = std::min(text.find('\'', at + 1), text.size() - 1);
        if (text[at] == '#') named.push_back(nest_of(number_at(text, at + 1)));
        if (text[at] == '(') list = named.size();
        if (text[at] != ';') continue;
        const bool aggregates = list > 1 && text.substr(start, at - start).find("IFCRELAGGREGATES") != nowhere;
        for (std::size_t i = 1; i < named.size(); ++i) {
            nests[named[aggregates && i >= list ? list - 1 : 0]].inner.push_back({named[i]});
        }
        named.clear();
        list = 0;
        start = at;
    }
    const Unfolded whole = unfold(nests, 0);
    if (whole.cycle) malformed("the entities form a cycle: #", ids[*whole.cycle], " refers to itself");
    check_depth(whole.depth, "its entities");
    if (text.rfind("END-ISO-10303-21") == nowhere) cut_short("it does not end with END-ISO-10303-21");
}

void check_cob(std::string_view bytes) {
    // The closing chunk takes 20 bytes, or a line of text.
    if (bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 1024)).find("END ") == nowhere) {
        cut_short("it has no END chunk");
    }
}

void check_half_life(std::string_view bytes) {
    const auto length = peek<std::uint32_t>(bytes, 72);
    if (bytes.size() < 76 || length > bytes.size()) cut_short("it is shorter than its header says");
}

void check_smd(std::string_view text) {
    const std::size_t section = text.rfind("triangles");
    const std::size_t from = section == nowhere ? 0 : section;
    const std::size_t end = text.rfind("end");
    if (end == nowhere || end < from || text.find('.', end) != nowhere) cut_short("its last section has no end");
}

/// assimp reads the archive itself, with its textures, unless the Collada file in it needs mending.
Screened screen_zip(std::string_view bytes, const Limits& limits) {
    Zip zip(bytes, limits);
    std::vector<std::string> names = zip.keys();
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".dae"); });
    Screened result;
    for (const std::string& name : names) {
        Screened one = within(in_quotes(name), [&] { return screen_xml(zip.read(name), limits); });
        if (names.size() == 1) return one;
        if (!one.mended.empty()) {
            fail(ErrorCode::unsupported, in_quotes(name), " can only be read rightly once it is unpacked");
        }
        result.warnings.insert(result.warnings.end(), one.warnings.begin(), one.warnings.end());
    }
    return result;
}

} // namespace

void check_depth(std::uint64_t depth, std::string_view what) {
    if (depth <= deepest_for_assimp) return;
    fail(ErrorCode::limit_exceeded, what, " are nested deeper than the limit for this format (", deepest_for_assimp,
         ")");
}

Screened screen(std::string_view bytes, std::string_view name, const Limits& limits) {
    const std::string extension = lower_case(name.substr(std::min(name.rfind('.'), name.size())));
    std::string_view text = bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
    if (text.starts_with('<')) return screen_xml(text, limits);
    if (bytes.starts_with("PK\3\4")) return screen_zip(bytes, limits);

    Screened result;
    if (text.starts_with("xof ") && text.size() >= 16) {
        check_x(text, limits);
    } else if (extension == ".zgl" && bytes.size() > 2) {
        check_zgl(bytes, limits);
    } else if (text.starts_with("HIERARCHY") || text.starts_with("LWSC") || extension == ".ogex") {
        check_braces(text);
    } else if (bytes.starts_with("MM")) {
        check_3ds(bytes);
    } else if (bytes.starts_with("BB3D")) {
        check_b3d(bytes);
    } else if (text.starts_with("AC3D")) {
        if (!check_ac3d(text)) result.warnings.emplace_back("the file is cut short: it ends within an object");
    } else if (text.starts_with("ISO-10303-21")) {
        check_ifc(text);
    } else if (bytes.starts_with("Caligari ")) {
        check_cob(bytes);
    } else if (bytes.starts_with("IDST") && peek<std::uint32_t>(bytes, 4) == 10) {
        check_half_life(bytes);
    } else if (extension == ".smd" || extension == ".vta") {
        check_smd(text);
    }
    screen_parents(text, extension);
    return result;
}

} // namespace pickray::io::detail
