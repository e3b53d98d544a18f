#include <pickray/io/load.hpp>

#include "common/code_page.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "format.hpp"
#include "model/make_model.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <stdexcept>

namespace pickray::io {
namespace detail {
namespace {

constexpr double readers_share = 0.9;

// The options for one stage of a load, whose own fractions become those from `from` to `to`.
LoadOptions stage(const LoadOptions& options, double from, double to) {
    LoadOptions result{options.limits, options.tuning, options.all_textures, {}, options.encoding, options.faces};
    if (options.on_progress) {
        result.on_progress = [&options, from, to, reached = 0.0](double fraction) mutable {
            reached = std::clamp(fraction, reached, 1.0); // A reader may start again.
            return options.on_progress(from + (to - from) * reached);
        };
    }
    return result;
}

void report(const LoadOptions& options, double fraction) {
    if (options.on_progress && !options.on_progress(fraction)) throw Refusal{cancelled()};
}

// For the formats whose files do not say.
Result<Document> with_axes(Result<Document> document, const Axes& axes) {
    if (document) document->axes = axes;
    return document;
}

Result<Document> read_document(const std::filesystem::path& file, const LoadOptions& options) {
    constexpr Axes stl_axes{z_up_axes.up, z_up_axes.front};
    if (std::optional<Result<Document>> streamed = stream_stl(file, options))
        return with_axes(std::move(*streamed), stl_axes);
    const std::string bytes = value_of(read_file(file));
    const Source source{bytes, file, options};
    switch (value_of(format_of(bytes, file))) {
    case Format::gltf: return read_gltf(source);
    case Format::obj: return read_obj(source);
    case Format::stl: return with_axes(read_stl(source), stl_axes);
    case Format::ply: return read_ply(source);
    case Format::off: return read_off(source);
    case Format::fbx: return read_fbx(source);
    case Format::pmx: return with_axes(read_pmx(source), direct3d_axes);
    case Format::threemf: return with_axes(read_3mf(source), z_up_axes);
    case Format::dxf: return with_axes(read_dxf(source), z_up_axes);
    case Format::other: break;
    }
    return read_with_assimp(source);
}

void check_encoding(const std::string& encoding) {
    if (encoding.empty() || is_known_encoding(encoding)) return;
    fail(ErrorCode::invalid_argument, "unknown encoding ", in_quotes(encoding),
         "; expected a code page such as cp949, shift-jis, gbk, big5, windows-1251 or latin1");
}

// The text formats have been decoded whole by now. The others hand over their names as bytes.
void warn_of_invalid_names(Document& document, const std::string& encoding) {
    std::optional<std::string> first;
    const auto check = [&](const std::string& name) {
        if (!first && !fits_encoding(name, encoding)) first = name;
    };
    for (const Node& node : document.nodes) check(node.name);
    for (const Part& part : document.parts) {
        check(part.material.name);
        for (const std::string& name : part.morph_names) check(name);
    }
    for (const Clip& clip : document.clips) check(clip.name);
    if (first) document.warnings.push_back("the name " + in_quotes(*first) + " " + not_valid_in(encoding));
}

Model load_model(const std::filesystem::path& file, const LoadOptions& options) {
    check_encoding(options.encoding);
    report(options, 0);
    Document document = value_of(read_document(file, stage(options, 0, readers_share)));
    warn_of_invalid_names(document, options.encoding);
    if (document.nodes.size() == 1 && document.nodes[0].name.empty())
        document.nodes[0].name = path_text(file.stem(), options.encoding);
    Model model = value_of(make_model(std::move(document), stage(options, readers_share, 1)));
    if (model.objects().empty()) malformed("the file has no geometry");
    report(options, 1);
    return model;
}

Error current_error() {
    constexpr const char* no_memory = "out of memory";
    try {
        throw;
    } catch (Refusal& refusal) {
        return std::move(refusal.error);
    } catch (const std::bad_alloc&) {
        return {ErrorCode::out_of_memory, no_memory};
    } catch (const std::length_error&) {
        return {ErrorCode::out_of_memory, no_memory};
    } catch (const std::exception& exception) {
        return {ErrorCode::malformed_file, std::string("cannot be read: ") + exception.what()};
    } catch (...) {
        return {ErrorCode::malformed_file, "cannot be read: an exception of an unknown type was thrown"};
    }
}

} // namespace
} // namespace detail

Result<Model> load(const std::filesystem::path& file, const LoadOptions& options) {
    try {
        return detail::load_model(file, options);
    } catch (...) {
        Error error = detail::current_error();
        error.message.insert(0, detail::path_text(file) + ": ");
        return error;
    }
}

} // namespace pickray::io
