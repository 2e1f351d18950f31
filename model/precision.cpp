#include "model/precision.hpp"

namespace plumbline {

double round_to_precision(double value, Precision precision) {
  if (precision == Precision::f64) return value;
  return static_cast<float>(value);
}

Vec3 round_to_precision(const Vec3& vector, Precision precision) {
  return {round_to_precision(vector.x, precision), round_to_precision(vector.y, precision),
          round_to_precision(vector.z, precision)};
}

ForceLaw round_to_precision(const ForceLaw& law, Precision precision) {
  ForceLaw result = law;
  result.g = round_to_precision(law.g, precision);
  result.eps2 = round_to_precision(law.eps2, precision);
  return result;
}

Bodies round_to_precision(Bodies bodies, Precision precision) {
  for (Body& body : bodies) {
    body.position = round_to_precision(body.position, precision);
    body.velocity = round_to_precision(body.velocity, precision);
    body.mass = round_to_precision(body.mass, precision);
  }
  return bodies;
}

}  // namespace plumbline
