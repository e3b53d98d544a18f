#include "cli/fixture.hpp"

#include <regex.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace cli_test {

bool mentions(const std::string& text, const std::string& pattern) {
    regex_t compiled{};
    if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
        throw std::invalid_argument("bad pattern " + pattern);
    }
    const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
}

testing::AssertionResult refuses(const Outcome& outcome, int status, const std::string& pattern) {
    const bool named = mentions(outcome.errors, pattern);
    if (outcome.status == status && outcome.out.empty() && named) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "expected status " << status << " and /" << pattern << "/, got status "
                                       << outcome.status << ", output '" << outcome.out << "' and " << outcome.errors;
}

void Cli::SetUp() {
    std::string name = (std::filesystem::temp_directory_path() / "pickray-cli-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
}

void Cli::TearDown() { std::filesystem::remove_all(folder_); }

std::string Cli::read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    return bytes.str();
}

void Cli::write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

void Cli::write_gltf(const std::string& name, const std::vector<PanelNode>& nodes) const {
    std::string buffer;
    std::ostringstream roots;
    std::ostringstream node_list;
    std::ostringstream meshes;
    std::ostringstream accessors;
    std::size_t accessor = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const char* comma = i == 0 ? "" : ",";
        roots << comma << i;
        node_list << comma << R"({"name":")" << nodes[i].name << R"(","mesh":)" << i << "}";
        meshes << comma << R"({"primitives":[)";
        for (const Panel& p : nodes[i].parts) {
            meshes << (&p == nodes[i].parts.data() ? "" : ",") << R"({"attributes":{"POSITION":)" << accessor << "}}";
            accessors << (accessor++ == 0 ? "" : ",") << R"({"bufferView":0,"componentType":5126,"type":"VEC3",)"
                      << R"("count":6,"byteOffset":)" << buffer.size() << "}";
            const std::array corners{p.left, p.bottom, p.z, p.right, p.bottom, p.z, p.right, p.top, p.z,
                                     p.left, p.bottom, p.z, p.right, p.top,    p.z, p.left,  p.top, p.z};
            buffer.append(reinterpret_cast<const char*>(corners.data()), sizeof corners);
        }
        meshes << "]}";
    }
    write(name + ".bin", buffer);
    std::ofstream(folder_ / name) << R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[)" << roots.str()
                                  << R"(]}],"nodes":[)" << node_list.str() << R"(],"meshes":[)" << meshes.str()
                                  << R"(],"accessors":[)" << accessors.str()
                                  << R"(],"bufferViews":[{"buffer":0,"byteLength":)" << buffer.size()
                                  << R"(}],"buffers":[{"uri":")" << name << R"(.bin","byteLength":)" << buffer.size()
                                  << "}]}";
}

Launch Cli::launch(const std::string& command) const {
    Launch result{.folder = folder_};
    std::istringstream words(command);
    for (std::string word; words >> word;) result.arguments.push_back(word);
    return result;
}

Outcome Cli::run(const std::string& command) const { return Process(launch(command)).finish(); }

} // namespace cli_test
