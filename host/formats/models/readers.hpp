#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/rules/builder.hpp"

/// One reader per format. Lines of the text end in a line feed alone.
namespace tway::model {

void read_pict(ModelBuilder& builder, std::string_view text);
void read_acts(ModelBuilder& builder, std::string_view text);
void read_acts_xml(ModelBuilder& builder, std::string_view text);
void read_ctwedge(ModelBuilder& builder, std::string_view text);
void read_dimacs(ModelBuilder& builder, std::string_view text);
void read_shape(ModelBuilder& builder, std::string_view text);
void read_yaml(ModelBuilder& builder, std::string_view text);
void read_columns(ModelBuilder& builder, std::string_view text);
void read_featureide(ModelBuilder& builder, std::string_view text);
void read_uvl(ModelBuilder& builder, std::string_view text);

/// A job of a matrix, as a JSON object, and its line.
struct ListedJob {
  std::string json;
  std::size_t line = 0;
};

/// The jobs of a YAML or JSON text that lists them one by one, as a matrix of nothing but `include`
/// does. It is a suite. There are none if it has lists of values to combine.
std::vector<ListedJob> read_listed_jobs(ModelBuilder& builder, std::string_view text);

/// The constraints of a PICT model, alone.
void read_pict_rules(ModelBuilder& builder, std::string_view text);

class Translator;
/// One constraint of an ACTS model, as text and XML both write it.
void read_acts_rule(ModelBuilder& builder, Translator& translator, std::string_view text,
                    std::size_t line);

/// parse_model, with a say in how the constraints are answered.
Model parse_model_with(Method method, std::string_view text, std::string_view source,
                       const ModelOptions& options, const Context& context);

}  // namespace tway::model
