#include "code/cubin_symbols.hpp"

#include <elf.h>

namespace cugfx::detail {

namespace {

/// NVIDIA's mark of a kernel, in a symbol's `st_other`.
constexpr unsigned kernel_mark = 0x10;

std::string_view part_of(std::string_view whole, std::size_t offset, std::size_t size = std::string_view::npos) {
  return offset <= whole.size() ? whole.substr(offset, size) : std::string_view();
}

template <class T>
std::vector<T> records_in(std::string_view bytes) {
  std::vector<T> records(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(T));
  return records;
}

std::string_view string_at(std::string_view table, std::size_t offset) {
  const std::string_view rest = part_of(table, offset);
  return rest.substr(0, rest.find('\0'));
}

}  // namespace

std::optional<CubinSymbols> CubinSymbols::read(std::string_view cubin) {
  const auto header = records_in<Elf64_Ehdr>(cubin.substr(0, sizeof(Elf64_Ehdr)));
  if (header.empty()) return std::nullopt;
  const auto sections =
      records_in<Elf64_Shdr>(part_of(cubin, header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr)));
  const auto contents = [&](std::size_t index) {
    return index < sections.size() ? part_of(cubin, sections[index].sh_offset, sections[index].sh_size) : "";
  };
  const auto holds_variables = [&](std::size_t index) {
    const std::string_view name =
        index < sections.size() ? string_at(contents(header[0].e_shstrndx), sections[index].sh_name) : "";
    // The other constant banks hold each kernel's arguments and the compiler's own numbers.
    return name.starts_with(".nv.global") || name == ".nv.constant3";
  };
  for (std::size_t index = 0; index < sections.size(); ++index) {
    if (sections[index].sh_type != SHT_SYMTAB) continue;
    CubinSymbols found;
    for (const Elf64_Sym& symbol : records_in<Elf64_Sym>(contents(index))) {
      const std::string_view name = string_at(contents(sections[index].sh_link), symbol.st_name);
      const unsigned type = ELF64_ST_TYPE(symbol.st_info);
      if (type == STT_FUNC && (symbol.st_other & kernel_mark) == 0)
        (symbol.st_shndx == SHN_UNDEF ? found.outside_calls : found.subroutines).push_back(name);
      if (type != STT_SECTION && holds_variables(symbol.st_shndx)) found.variables.push_back(name);
    }
    return found;
  }
  return std::nullopt;
}

}  // namespace cugfx::detail
