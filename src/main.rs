mod audit;
mod compare;
mod model;
mod rules;
mod source;
fn main(){}
