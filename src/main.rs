mod audit;
mod compare;
mod model;
mod rules;
fn main(){}
