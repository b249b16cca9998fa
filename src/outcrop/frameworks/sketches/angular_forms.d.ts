export class FormControl<T> extends More {
  constructor(...options);
  value: T;
  valueChanges: rxjs.Observable<T>;
  setValue(value: T, options?);
}
export class FormGroup<Controls> extends More {
  constructor(controls: Controls, ...options);
  controls: Controls;
}
